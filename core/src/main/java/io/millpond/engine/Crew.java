package io.millpond.engine;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a burst of calls, such as 10,000 keys connecting at once, from starting a thread each. Jobs beyond an allowance
 * queue up. While the running ones are slow to finish, the allowance doubles every 100 ms, so hung calls can delay other
 * calls only briefly.
 */
final class Crew implements Executor {
    private static final int USUAL_ALLOWANCE = 256;
    private static final long REVIEW_INTERVAL = 100 * Time.MILLISECOND;

    private final Executor threads;

    // Guarded by this object's lock.
    private final Queue<Runnable> backlog = new ArrayDeque<>();
    private int allowance = USUAL_ALLOWANCE;
    private int running;
    private int finishedSinceReview;
    private boolean supervised;

    Crew(Executor threads) {
        this.threads = threads;
    }

    @Override
    public void execute(Runnable job) {
        if (tryStartOrQueue(job)) {
            start(job);
        }
    }

    private synchronized boolean tryStartOrQueue(Runnable job) {
        if (running < allowance) {
            running++;
            return true;
        }
        if (!supervised) {
            threads.execute(this::supervise);
            supervised = true;
            finishedSinceReview = 0;
        }
        backlog.add(job);
        return false;
    }

    /** The caller has counted the job as running. */
    private void start(Runnable job) {
        boolean started = false;
        try {
            threads.execute(() -> work(job));
            started = true;
        } finally {
            if (!started) {
                leave();
            }
        }
    }

    private void work(Runnable first) {
        Runnable job = first;
        try {
            while (job != null) {
                job.run();
                Thread.interrupted();
                job = nextOrLeave();
            }
        } finally {
            if (job != null) {
                leave();
            }
        }
    }

    private synchronized @Nullable Runnable nextOrLeave() {
        finishedSinceReview++;
        if (backlog.isEmpty()) {
            leave();
        }
        return backlog.poll();
    }

    private synchronized void leave() {
        running--;
        if (running < USUAL_ALLOWANCE && backlog.isEmpty()) {
            allowance = USUAL_ALLOWANCE;
        }
    }

    /** Runs on a thread of its own for as long as there is a backlog. */
    private void supervise() {
        do {
            LockSupport.parkNanos(this, REVIEW_INTERVAL);
            for (int extra = review(); extra > 0; extra--) {
                try {
                    start(() -> {});
                } catch (OutOfMemoryError noMoreThreads) {
                    // The backlog stays, for the threads that there are.
                }
            }
        } while (staysSupervised());
    }

    /** Returns how many threads to add, already counted as running. */
    private synchronized int review() {
        if (finishedSinceReview < running / 2) {
            allowance = Math.max(allowance, 2 * running);
        }
        int extra = Math.max(0, Math.min(backlog.size(), allowance - running));
        // Each new thread begins with an empty job, which is no progress.
        finishedSinceReview = -extra;
        running += extra;
        return extra;
    }

    private synchronized boolean staysSupervised() {
        supervised = !backlog.isEmpty();
        return supervised;
    }
}
