package io.millpond.engine;

import org.jspecify.annotations.Nullable;

/** One run of a create, validate or destroy hook on a worker. Its result is dealt with in an upkeep round. */
abstract class Call extends Job {
    final Hook hook;
    final long startedAt;

    /** It outlived the call timeout and was interrupted. Written in upkeep rounds, under this call's lock. */
    boolean overdue;

    /** The pool has stopped waiting for it. */
    volatile boolean writtenOff;

    // Guarded by this call's lock, so that an interrupt cannot reach the worker's next job.
    private @Nullable Thread runner;
    private boolean performed;

    Call(Engine engine, Hook hook, long startedAt) {
        super(engine);
        this.hook = hook;
        this.startedAt = startedAt;
    }

    /** Runs the hook, and throws nothing. False means that the call goes on elsewhere, and reports its own end. */
    abstract boolean perform();

    /** Deals with the result. */
    abstract void conclude(long now);

    /** Carries on without the result. */
    abstract void writeOff(long now);

    /** Deals with a result that came after {@link #writeOff}. */
    void concludeLate(long now) {}

    @Override
    final void work() {
        boolean ended;
        enter();
        try {
            ended = perform();
        } finally {
            leave();
        }
        if (ended) {
            engine.calls.ended(this);
            followUp();
        }
    }

    /** Marks the call as overdue, and counts it as hung for as long as it has a worker or waits for one. */
    final synchronized void interrupt() {
        overdue = true;
        if (!performed) {
            engine.tally.add(Stat.HUNG);
        }
        if (runner != null) {
            runner.interrupt();
        }
    }

    final synchronized boolean needsWorker() {
        return !performed;
    }

    private synchronized void enter() {
        runner = Thread.currentThread();
    }

    final synchronized void leave() {
        if (overdue) {
            engine.tally.add(Stat.HUNG, -1);
            if (runner != null) {
                Thread.interrupted();
            }
        }
        runner = null;
        performed = true;
    }
}
