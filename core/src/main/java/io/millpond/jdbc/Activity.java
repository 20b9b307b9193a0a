package io.millpond.jdbc;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Something that must be over before a connection is lent again: a call in progress, or an open statement or result
 * set. A loan keeps its activities in a stack, newest first.
 */
abstract class Activity {
    private static final VarHandle FINISHED = handle(MethodHandles.lookup(), "finished", boolean.class);

    /** The fewest pushes between two sweeps. */
    private static final int SWEEP_INTERVAL = 16;

    /** An older activity. Only finished ones are ever skipped, so a stale value loses nothing. */
    private @Nullable Activity older;

    /** A short, so that a statement's guard fits in 32 bytes. */
    private short pushesUntilSweep;

    @SuppressWarnings("UnusedVariable") // through FINISHED
    private boolean finished;

    /** Closes the driver's object, if there is one that can be closed. */
    void closeRaw() throws SQLException {}

    /** Whether a thread may be inside the driver for this, so that the connection cannot be cleaned up. */
    boolean isInDriver() {
        return false;
    }

    /** Publishes all that this activity wrote to the thread that ends the loan. */
    final void finish() {
        FINISHED.setRelease(this, true);
    }

    final boolean isFinished() {
        return (boolean) FINISHED.getAcquire(this);
    }

    /** Links this, still unpublished, above the stack. Finished activities drop out in amortised constant time. */
    final void stackOn(@Nullable Activity top) {
        Activity below = firstUnfinished(top);
        older = below;
        pushesUntilSweep = (short) (below == null ? SWEEP_INTERVAL : below.pushesUntilSweep - 1);
        if (pushesUntilSweep <= 0) {
            sweep();
        }
    }

    final @Nullable Activity nextUnfinished() {
        return firstUnfinished(older);
    }

    static @Nullable Activity firstUnfinished(@Nullable Activity top) {
        Activity activity = top;
        while (activity != null && activity.isFinished()) {
            activity = activity.older;
        }
        return activity;
    }

    static boolean includesCall(@Nullable Activity unfinished) {
        for (Activity activity = unfinished; activity != null; activity = activity.nextUnfinished()) {
            if (activity.isInDriver()) {
                return true;
            }
        }
        return false;
    }

    private void sweep() {
        int unfinished = 0;
        for (Activity activity = this; activity != null; activity = activity.older) {
            activity.older = activity.nextUnfinished();
            unfinished++;
        }
        // On every one, since any of them may be the top again.
        for (Activity activity = this; activity != null; activity = activity.older) {
            activity.pushesUntilSweep = (short) Math.min(SWEEP_INTERVAL + unfinished, Short.MAX_VALUE);
        }
    }

    static VarHandle handle(MethodHandles.Lookup owner, String field, Class<?> type) {
        try {
            return owner.findVarHandle(owner.lookupClass(), field, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(field, e);
        }
    }
}
