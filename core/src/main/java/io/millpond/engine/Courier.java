package io.millpond.engine;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Runs short tasks that call the user's code on workers. One runner drains the queue, so a task that posts another costs
 * no wake-up and no stack.
 */
final class Courier {
    /** A queue that moves by fewer tasks than this between looks is held up by the user's code. */
    private static final int HEALTHY_PACE = 8;

    /** Without a bound, callbacks that block during an outage could use up the process's threads. */
    private static final int MOST_RUNNERS = 256;

    /** A few microseconds, in which a busy pool posts again and so spares itself a wake-up. */
    private static final int LINGERING_SPINS = Engine.CORES > 1 ? 256 : 0;

    private final Engine engine;
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicLong posted = new AtomicLong();
    private final AtomicLong taken = new AtomicLong();
    private final AtomicInteger runners = new AtomicInteger();
    private final AtomicInteger runnersOnTheirWay = new AtomicInteger();

    // Only upkeep rounds use these.
    private long backlogSince = Time.NEVER;
    private long takenAtBacklog;

    Courier(Engine engine) {
        this.engine = engine;
    }

    boolean isEmpty() {
        return tasks.isEmpty();
    }

    boolean isAtRest() {
        return runners.get() == 0 && tasks.isEmpty();
    }

    long backlog() {
        return posted.get() - taken.get();
    }

    /** Lock-free, and starts no thread. Returns false if the task had to queue behind a runner that was at work. */
    boolean post(Runnable task) {
        posted.incrementAndGet();
        tasks.add(task);
        if (runners.get() != 0 || !runners.compareAndSet(0, 1)) {
            return false;
        }
        engine.workers.submit(new Runner());
        return true;
    }

    /** Doubles the runners if they are held up. Call it each millisecond while there is a backlog. */
    void reinforce(long now) {
        if (tasks.isEmpty()) {
            backlogSince = Time.NEVER;
            return;
        }
        // Each doubling takes longer to earn, in case more threads are no help.
        int count = runners.get();
        boolean measured = now - backlogSince >= (1 + count / 4) * Time.MILLISECOND;
        if (measured && taken.get() - takenAtBacklog < HEALTHY_PACE && runnersOnTheirWay.get() == 0) {
            long wanted = Math.max(1, Math.min(count, backlog()));
            for (long extra = Math.min(wanted, MOST_RUNNERS - count); extra > 0; extra--) {
                runners.incrementAndGet();
                engine.workers.afterRound(new Runner());
            }
        }
        if (measured || backlogSince == Time.NEVER) {
            backlogSince = now;
            takenAtBacklog = taken.get();
        }
    }

    private final class Runner extends Job {
        Runner() {
            super(Courier.this.engine);
            runnersOnTheirWay.incrementAndGet();
        }

        @Override
        boolean hasCallerWaiting() {
            return Courier.this == engine.deliveries;
        }

        @Override
        void work() {
            runnersOnTheirWay.decrementAndGet();
            do {
                try {
                    drain();
                } finally {
                    runners.decrementAndGet();
                }
            } while (!tasks.isEmpty() && runners.compareAndSet(0, 1));
            if (engine.gate.isClosed()) {
                followUp();
            }
        }

        private void drain() {
            for (Runnable task = awaitTask(); task != null; task = awaitTask()) {
                taken.incrementAndGet();
                task.run();
            }
        }

        private @Nullable Runnable awaitTask() {
            Runnable task = tasks.poll();
            for (int spins = 0; task == null && spins < LINGERING_SPINS; spins++) {
                Thread.onSpinWait();
                task = tasks.poll();
            }
            return task;
        }
    }
}
