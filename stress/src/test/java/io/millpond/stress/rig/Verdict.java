package io.millpond.stress.rig;

import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Keeps the first fault that any thread saw. A check inside a hook cannot throw, as the pool would swallow that. */
public final class Verdict {
    /** Held here, because the logging system would drop an unreferenced logger and its settings. */
    private static final Logger POOL_LOG = Logger.getLogger("io.millpond");

    private static final AtomicReference<Throwable> HOUSEKEEPING_FAILURE = new AtomicReference<>();

    static {
        // The checks provoke warnings by the million. An error is how a housekeeper reports its own failure.
        POOL_LOG.setLevel(Level.SEVERE);
        POOL_LOG.setFilter(record -> {
            HOUSEKEEPING_FAILURE.set(new AssertionError(record.getMessage(), record.getThrown()));
            return false;
        });
    }

    private final AtomicReference<AssertionError> first = new AtomicReference<>();

    public void require(boolean holds, Fault fault, String otherwise) {
        if (!holds) {
            report(fault, otherwise);
        }
    }

    public void requireEqual(long expected, long actual, Fault fault, String what) {
        if (expected != actual) {
            report(fault, what + " should be " + expected + " but is " + actual);
        }
    }

    public void report(Fault fault, String detail) {
        first.compareAndSet(null, new AssertionError(fault + ": " + detail));
    }

    public void crashed(Throwable thrown) {
        first.compareAndSet(null, new AssertionError(Fault.CRASH + ": " + thrown, thrown));
    }

    /** Runs a judgement inside a hook or a future's callback, which would swallow what it throws. */
    public void guard(Runnable judgement) {
        try {
            judgement.run();
        } catch (RuntimeException unexpected) {
            crashed(unexpected);
        }
    }

    /** Returns the first fault, whose message begins with its kind, or null. */
    public AssertionError failure() {
        if (HOUSEKEEPING_FAILURE.get() != null) {
            crashed(HOUSEKEEPING_FAILURE.getAndSet(null));
        }
        return first.get();
    }

    public void throwIfFailed() {
        if (failure() != null) {
            throw failure();
        }
    }
}
