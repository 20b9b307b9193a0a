package io.millpond.engine;

import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;

/** Runs a task on a worker at an interval, and skips a turn if the last has not finished. */
public final class Periodic extends Chore {
    private final Keeper keeper;
    private final Executor executor;
    private final long interval;
    private final Runnable task;
    private final AtomicBoolean running = new AtomicBoolean();
    private final AtomicBoolean stopped = new AtomicBoolean();
    private long nextAt;

    public Periodic(Settings.Threads threads, long interval, Runnable task) {
        super(threads.keeper().attach(threads.clock()));
        keeper = threads.keeper();
        executor = threads.executor() == null ? OwnThreads.WORKERS : threads.executor();
        this.interval = interval;
        this.task = task;
        nextAt = Time.after(timeline.now(), interval);
        wake();
    }

    public void stop() {
        if (stopped.compareAndSet(false, true)) {
            keeper.detach(timeline);
        }
    }

    @Override
    long run(long now) {
        if (stopped.get()) {
            return Time.NEVER;
        }
        if (now >= nextAt) {
            nextAt = Time.after(now, interval);
            if (running.compareAndSet(false, true)) {
                start();
            }
        }
        // Looking in each second lets a stopped task be dropped.
        return Math.min(nextAt, now + Time.SECOND);
    }

    private void start() {
        try {
            executor.execute(() -> {
                try {
                    task.run();
                } finally {
                    running.set(false);
                }
            });
        } catch (RejectedExecutionException skipThisTurn) {
            running.set(false);
        }
    }
}
