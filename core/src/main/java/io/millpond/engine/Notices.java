package io.millpond.engine;

import org.jspecify.annotations.Nullable;

/** Carries news from callers and the housekeeper to the observer, in order, on a worker. */
final class Notices {
    /** Beyond this, the observer is stuck or swamped, and news is dropped. */
    private static final int MOST_QUEUED = 65_536;

    private static final long CALM_BEFORE_NEW_WARNING = 60 * Time.SECOND;

    private final Engine engine;
    private final Courier courier;

    // Only upkeep rounds use these.
    private long turnedAway;
    private long lowAt = -CALM_BEFORE_NEW_WARNING;

    Notices(Engine engine) {
        this.engine = engine;
        courier = new Courier(engine);
    }

    void created(long tookNanos) {
        if (engine.observer.hearsOfEachResource()) {
            post(() -> engine.observer.created(engine.name, tookNanos));
        }
    }

    void destroyed(Reason reason) {
        if (engine.observer.hearsOfEachResource()) {
            post(() -> engine.observer.destroyed(engine.name, reason));
        }
    }

    boolean isDelivered() {
        return courier.isAtRest();
    }

    void failed(Hook hook, Throwable failure) {
        post(() -> engine.observer.failed(engine.name, hook, failure));
    }

    void hung(Hook hook) {
        post(() -> engine.observer.hung(engine.name, hook));
    }

    void timedOut(long waitedNanos) {
        post(() -> engine.observer.timedOut(engine.name, waitedNanos));
    }

    void backEndChanged(@Nullable Throwable failure) {
        post(() -> engine.observer.backEndChanged(engine.name, failure));
    }

    /** Never dropped, so the sweeper holds its reports back while {@link #isSwamped}. */
    void leaked(Holding holding, boolean reclaimed) {
        courier.post(() -> engine.observer.leaked(engine.name, holding, reclaimed));
    }

    boolean isSwamped() {
        return courier.backlog() >= MOST_QUEUED / 2;
    }

    /** Warns once for each spell in which a full pool turns callers away, or keeps one waiting for long. */
    void warnIfLow(long now) {
        long count = engine.tally.get(Stat.TIMEOUTS) + engine.tally.get(Stat.REFUSALS);
        boolean struggling = count != turnedAway || engine.handoff.longestWait() >= Time.SECOND;
        turnedAway = count;
        if (struggling && engine.capacity.isFull() && engine.gate.isLending()) {
            if (now - lowAt >= CALM_BEFORE_NEW_WARNING) {
                post(() -> engine.observer.ranLow(engine.name, engine.census()));
            }
            lowAt = now;
        }
    }

    private void post(Runnable notice) {
        if (courier.backlog() < MOST_QUEUED) {
            courier.post(notice);
        }
    }
}
