package io.millpond.testing;

import io.millpond.Housekeeper;
import io.millpond.PoolConfig;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;

/** Time, housekeeping and workers that move only when the test's thread moves them. */
public final class Simulation {
    private static final int MOST_STEPS_TO_SETTLE = 1_000_000;
    private static final long LONGEST_WAIT_FOR_A_WORKER = 1_000_000_000;

    public final ManualClock clock = new ManualClock();
    public final Housekeeper housekeeper = Housekeeper.manual();

    private final Queue<Delayed> delayed = new ConcurrentLinkedQueue<>();
    private final Set<Thread> busyElsewhere = new HashSet<>();
    private volatile Duration workTime = Duration.ZERO;
    private volatile boolean hasWorkers;

    private record Delayed(Duration dueAt, Runnable task) {}

    /** Settings for a pool with no thread at all: its jobs run inside {@link #settle}, or on whoever starts them. */
    public PoolConfig.Builder config() {
        return PoolConfig.builder().clock(clock).housekeeper(housekeeper).executor(this::execute);
    }

    /** Settings for a pool with this clock and housekeeper but real workers, whose hooks may block. */
    public PoolConfig.Builder configWithWorkers() {
        hasWorkers = true;
        return PoolConfig.builder().clock(clock).housekeeper(housekeeper);
    }

    /** Makes each later job of a threadless pool wait this long before it runs. */
    public void delayWork(Duration span) {
        workTime = span;
    }

    /** Does all that is due at the present time. */
    public void settle() {
        for (int step = 0; housekeeper.doWork() + runDueJob() > 0; step++) {
            if (step == MOST_STEPS_TO_SETTLE) {
                throw new AssertionError("The housekeeper spins while the clock stands still");
            }
        }
    }

    /** Lets time pass in a hundred steps, as the housekeeper learns of time by sampling. */
    public void pass(Duration span) {
        pass(span, span.dividedBy(100), () -> {});
    }

    /** Lets time pass, and runs an action after each step. */
    public void pass(Duration span, Duration step, Runnable afterEachStep) {
        settle();
        for (long left = span.dividedBy(step); left > 0; left--) {
            jump(step);
            afterEachStep.run();
        }
    }

    /** Lets time pass in one step. */
    public void jump(Duration span) {
        if (hasWorkers) {
            awaitRestingWorkers();
        }
        clock.advance(span);
        settle();
    }

    /** Or a worker that lost its processor for a moment would find that hours had passed. */
    private void awaitRestingWorkers() {
        Thread[] threads = new Thread[Thread.activeCount() + 16];
        for (Thread thread : Arrays.copyOf(threads, Thread.enumerate(threads))) {
            long startedAt = System.nanoTime();
            while (isBusyWorker(thread) && !busyElsewhere.contains(thread)) {
                LockSupport.parkNanos(50_000);
                if (System.nanoTime() - startedAt > LONGEST_WAIT_FOR_A_WORKER) {
                    busyElsewhere.add(thread);
                }
            }
        }
    }

    private static boolean isBusyWorker(Thread thread) {
        Thread.State state = thread.getState();
        return thread.getName().startsWith("millpond-worker")
                && (state == Thread.State.RUNNABLE || state == Thread.State.BLOCKED);
    }

    private void execute(Runnable task) {
        if (workTime.isZero()) {
            task.run();
        } else {
            delayed.add(new Delayed(clock.elapsed().plus(workTime), task));
        }
    }

    private int runDueJob() {
        Delayed first = delayed.peek();
        if (first == null || (!workTime.isZero() && first.dueAt.compareTo(clock.elapsed()) > 0)) {
            return 0;
        }
        delayed.remove().task.run();
        return 1;
    }
}
