package io.millpond.stress.soak;

import io.millpond.PoolOverloadedException;
import io.millpond.PoolTimeoutException;
import io.millpond.stress.rig.Fault;
import io.millpond.stress.rig.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The soak's threads, and what they have counted. */
final class Crew {
    /** Far beyond any deadline in the soak, so that a crowded machine alone never reaches it. */
    static final Duration PATIENCE = Duration.ofSeconds(60);

    final Verdict verdict = new Verdict();
    final LongAdder loans = new LongAdder();

    private final Map<String, LongAdder> faults = new ConcurrentHashMap<>();
    private final List<Hand> hands = new CopyOnWriteArrayList<>();
    private final List<Thread> callers = new CopyOnWriteArrayList<>();
    private final ThreadFactory virtualThreads = virtualThreadsOrNull();
    private volatile boolean stopping;

    /** Something that a thread does over and over. */
    interface Task {
        void run() throws Exception;
    }

    boolean hasVirtualThreads() {
        return virtualThreads != null;
    }

    /** Starts callers that may be interrupted. Every other one is virtual, if the JDK has such threads. */
    void startCallers(String name, int count, Duration rest, Task task) {
        for (int number = 0; number < count; number++) {
            // A virtual thread that never rests would keep its carrier from the others.
            boolean virtual = hasVirtualThreads() && number % 2 == 1 && !rest.isZero();
            callers.add(start(name + "-" + number, virtual ? virtualThreads : Thread::new, rest, task));
        }
    }

    void startSaboteur(String name, Duration rest, Task task) {
        start(name, Thread::new, rest, task);
    }

    void interruptACaller() {
        anyOf(callers).interrupt();
        countFault("interrupt");
    }

    void countFault(String kind) {
        faults.computeIfAbsent(kind, unused -> new LongAdder()).increment();
    }

    long faultCount() {
        return faults.values().stream().mapToLong(LongAdder::sum).sum();
    }

    Map<String, LongAdder> faultsByKind() {
        return new TreeMap<>(faults);
    }

    void checkThatNoOneIsStuck() {
        for (Hand hand : hands) {
            if (System.nanoTime() - hand.seenAt > PATIENCE.toNanos()) {
                verdict.report(Fault.SLEPT, hand.thread.getName() + " is stuck at " + hand.where());
            }
        }
    }

    void stop() {
        stopping = true;
        for (Hand hand : hands) {
            await(() -> !hand.thread.isAlive(), Fault.SLEPT, hand.thread.getName() + " never stopped");
        }
    }

    /** Waits for a condition, unless the soak has already failed. */
    void await(BooleanSupplier condition, Fault fault, String otherwise) {
        long since = System.nanoTime();
        while (verdict.failure() == null && !condition.getAsBoolean()) {
            verdict.require(System.nanoTime() - since < PATIENCE.toNanos(), fault, otherwise);
            pause(Duration.ofMillis(5));
        }
    }

    static <T> T anyOf(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    static int below(int bound) {
        return ThreadLocalRandom.current().nextInt(bound);
    }

    /** Returns early on an interrupt, which stays set for the pool to find. */
    static void pause(Duration span) {
        LockSupport.parkNanos(span.toNanos());
    }

    private Thread start(String name, ThreadFactory threads, Duration rest, Task task) {
        Hand hand = new Hand();
        hand.thread = threads.newThread(() -> repeat(hand, rest, task));
        hand.thread.setName("soak-" + name);
        hand.thread.setDaemon(true);
        hands.add(hand);
        hand.thread.start();
        return hand.thread;
    }

    private void repeat(Hand hand, Duration rest, Task task) {
        while (!stopping) {
            hand.seenAt = System.nanoTime();
            try {
                task.run();
            } catch (InterruptedException | PoolTimeoutException | PoolOverloadedException turnedAway) {
                // The faults make all of these happen.
            } catch (Throwable unexpected) {
                verdict.crashed(unexpected);
            }
            Thread.interrupted();
            pause(rest);
        }
    }

    private static ThreadFactory virtualThreadsOrNull() {
        if (Runtime.version().feature() < 21) {
            return null;
        }
        try {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            return (ThreadFactory) Class.forName("java.lang.Thread$Builder")
                    .getMethod("factory")
                    .invoke(builder);
        } catch (ReflectiveOperationException unexpected) {
            throw new LinkageError("Virtual threads are missing", unexpected);
        }
    }

    private static final class Hand {
        Thread thread;
        volatile long seenAt = System.nanoTime();

        List<StackTraceElement> where() {
            return List.of(thread.getStackTrace());
        }
    }
}
