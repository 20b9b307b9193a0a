package io.millpond.engine;

/** Whether the pool lends at all, and whether it may do so by the fast path. Changes lock; reads do not. */
final class Gate {
    private static final int SUSPENDED = 1;
    private static final int CLOSED = 2;

    /** Each loan is traced or timed. */
    private static final int TRACKED = 4;

    /** Those who waited through a suspension have not been served yet. */
    private static final int RESUMING = 8;

    private final Engine engine;
    private volatile int word;

    Gate(Engine engine) {
        this.engine = engine;
        Settings.Tracking tracking = engine.settings.tracking();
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

    synchronized void suspend() {
        change(word | SUSPENDED);
    }

    synchronized void resume() {
        change((word | RESUMING) & ~SUSPENDED);
        try {
            engine.handoff.pump();
        } finally {
            change(word & ~RESUMING);
        }
    }

    synchronized void close() {
        change(word | CLOSED);
    }

    private void change(int next) {
        word = next;
        engine.lender.followGate();
        engine.lanes.signal();
    }
}
