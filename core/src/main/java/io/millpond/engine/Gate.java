package io.millpond.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** The one shared word that every acquire reads. Anything set in it sends callers down the slow path. */
final class Gate {
    private static final int SUSPENDED = 1;
    private static final int CLOSED = 2;
    private static final int TRACKED = 4;
    private static final VarHandle WORD = Handles.field(MethodHandles.lookup(), "word", int.class);

    private volatile int word;

    Gate(Settings.Tracking tracking) {
        word = tracking.leakTracing() || tracking.holdTiming() ? TRACKED : 0;
    }

    boolean isClear() {
        return word == 0;
    }

    boolean isLending() {
        return (word & (SUSPENDED | CLOSED)) == 0;
    }

    boolean isSuspended() {
        return (word & SUSPENDED) != 0;
    }

    boolean isClosed() {
        return (word & CLOSED) != 0;
    }

    void suspend() {
        WORD.getAndBitwiseOr(this, SUSPENDED);
    }

    void resume() {
        WORD.getAndBitwiseAnd(this, ~SUSPENDED);
    }

    void close() {
        WORD.getAndBitwiseOr(this, CLOSED);
    }
}
