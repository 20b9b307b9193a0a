package io.millpond.engine;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Gets a pool's jobs to its executor. That may start a thread or run the user's code, so a release never does it. */
final class Workers {
    private static final long RETRY_AFTER = 10 * Time.MILLISECOND;

    final @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();

    private final Engine engine;
    private final Executor crew;
    private final @Nullable Executor usersExecutor;
    private final Queue<Job> outbox = new ConcurrentLinkedQueue<>();
    private final Queue<Job> rejected = new ConcurrentLinkedQueue<>();
    private volatile long retryAt;

    Workers(Engine engine, Executor crew) {
        this.engine = engine;
        this.crew = crew;
        usersExecutor = engine.settings.threads().executor();
    }

    /** Has a job run, without blocking or starting a thread here. */
    void submit(Job job) {
        if (usersExecutor != null || !OwnThreads.tryHandToIdleWorker(job)) {
            outbox.add(job);
            engine.upkeep.request();
        }
    }

    /** Has a job run once the present upkeep round is over. */
    void afterRound(Job job) {
        outbox.add(job);
    }

    void flush() {
        if (!rejected.isEmpty() && (engine.now() >= retryAt || engine.gate.isClosed())) {
            for (Job job = rejected.poll(); job != null; job = rejected.poll()) {
                outbox.add(job);
            }
        }
        for (Job job = outbox.poll(); job != null; job = outbox.poll()) {
            dispatch(job);
        }
    }

    /** When rejected jobs are next offered. */
    long nextRetry(long now) {
        return retryAt > now && !rejected.isEmpty() ? retryAt : Time.NEVER;
    }

    private void dispatch(Job job) {
        Executor own = job.hasCallerWaiting() ? OwnThreads.COMPLETIONS : crew;
        Throwable rejection = execute(usersExecutor == null ? own : usersExecutor, job);
        // The user's executor may have been shut down, and futures must still end and resources be destroyed.
        if (rejection != null && (job.hasCallerWaiting() || engine.gate.isClosed())) {
            rejection = execute(own, job);
        }
        if (rejection != null && !job.acceptRejection(rejection)) {
            postpone(job, rejection);
        }
    }

    private void postpone(Job job, Throwable rejection) {
        long now = engine.now();
        boolean isNews = retryAt == 0 || now - retryAt > Time.SECOND;
        retryAt = now + RETRY_AFTER;
        rejected.add(job);
        engine.upkeep.wake();
        if (isNews) {
            engine.notices.failed(Hook.EXECUTOR, rejection);
        }
    }

    private static @Nullable Throwable execute(Executor executor, Job job) {
        job.dispatcher = Thread.currentThread();
        try {
            executor.execute(job);
            return null;
        } catch (Throwable rejection) {
            return rejection;
        } finally {
            job.dispatcher = null;
        }
    }
}
