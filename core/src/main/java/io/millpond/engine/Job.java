package io.millpond.engine;

import org.jspecify.annotations.Nullable;

/** Something for a worker to do. It runs with the context class loader of the thread that opened the pool. */
abstract class Job implements Runnable {
    private static final ThreadLocal<@Nullable Job> CURRENT = new ThreadLocal<>();

    final Engine engine;

    /** The thread that is inside the executor's {@code execute} with this job. */
    volatile @Nullable Thread dispatcher;

    Job(Engine engine) {
        this.engine = engine;
    }

    /** The engine's job that this thread is inside, which it must not wait for; or null. */
    static @Nullable Job current(Engine engine) {
        Job job = CURRENT.get();
        return job != null && job.engine == engine ? job : null;
    }

    abstract void work();

    /** Whether a caller's deadline depends on this job being run. */
    boolean hasCallerWaiting() {
        return false;
    }

    /** The executor refused this job. Returns true if that settles it, or false to have it offered again. */
    boolean acceptRejection(Throwable rejection) {
        return false;
    }

    @Override
    public final void run() {
        Thread thread = Thread.currentThread();
        ClassLoader own = thread.getContextClassLoader();
        Job outer = CURRENT.get();
        CURRENT.set(this);
        thread.setContextClassLoader(engine.workers.classLoader);
        try {
            work();
        } finally {
            thread.setContextClassLoader(own);
            CURRENT.set(outer);
        }
    }

    /** Follows up on this job's result. Under a same-thread executor the dispatcher does, so the stack stays flat. */
    final void followUp() {
        if (dispatcher == Thread.currentThread()) {
            engine.upkeep.markDirty();
        } else {
            engine.upkeep.runUntilClean();
        }
    }
}
