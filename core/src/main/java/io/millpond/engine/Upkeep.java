package io.millpond.engine;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Runs a pool's slow decisions in <em>rounds</em>, one thread at a time. The housekeeper runs most of them. A worker
 * or a blocking caller runs one to save a wake-up, and {@code open} and {@code close} run their own, so they need no
 * housekeeper. No one ever waits for a round: whoever finds one in progress leaves a mark for it to go again.
 */
final class Upkeep extends Chore {
    private static final int SHED_PER_ROUND = 256;

    /** Ticks go on briefly after the last waiter, or each new one would have to wake the housekeeper. */
    private static final int SPARE_TICKS = 2;

    private final Engine engine;
    private final AtomicBoolean inRound = new AtomicBoolean();

    /** Something changed since the latest round began. */
    private volatile boolean dirty;

    private volatile boolean housekeeperTurnedAway;
    private volatile boolean ticking;

    /** The housekeeper may never come again, so whoever requests a round runs it. */
    private volatile boolean unattended;

    /** The housekeeper comes no later than this. */
    private volatile long expectedAt = Time.NEVER;

    private int emptyTicks;

    Upkeep(Engine engine, Timeline timeline) {
        super(timeline);
        this.engine = engine;
    }

    /** Asks for a round soon. Lock-free while the pool is open. */
    void request() {
        if (unattended) {
            runUntilClean();
        } else {
            dirty = true;
            wake();
        }
    }

    void markDirty() {
        dirty = true;
    }

    void expectBy(long deadline) {
        if (deadline < expectedAt && !unattended) {
            wake();
        }
    }

    /** Makes sure that the housekeeper calls each millisecond, for as long as anyone waits. */
    void keepTicking() {
        if (!ticking) {
            ticking = true;
            wake();
        }
    }

    void leaveUnattended() {
        unattended = true;
        runUntilClean();
    }

    /** Runs at most one round, for a caller with a deadline. */
    void runOnce() {
        dirty = true;
        if (tryRound() && dirty) {
            request();
        }
    }

    void runUntilClean() {
        dirty = true;
        boolean ran = true;
        while (dirty && ran) {
            ran = tryRound();
        }
    }

    /** Runs rounds until the condition holds. Returns false if it gave up, or the thread was interrupted. */
    boolean runUntil(BooleanSupplier done, BooleanSupplier giveUp) {
        for (long pause = 20 * Time.MICROSECOND; ; pause = Math.min(2 * pause, Time.MILLISECOND)) {
            runOnce();
            if (done.getAsBoolean()) {
                return true;
            }
            if (giveUp.getAsBoolean() || Thread.currentThread().isInterrupted()) {
                return false;
            }
            LockSupport.parkNanos(engine, pause);
        }
    }

    private boolean tryRound() {
        if (!inRound.compareAndSet(false, true)) {
            return false;
        }
        long next;
        try {
            long now = engine.now();
            dirty = false;
            next = supply(now);
            if (next <= now) {
                dirty = true;
            }
        } finally {
            inRound.set(false);
        }
        expectBy(next);
        if (housekeeperTurnedAway) {
            wake();
        }
        engine.workers.flush();
        return true;
    }

    /** The housekeeper's visit. */
    @Override
    long run(long now) {
        engine.handoff.pump();
        engine.handoff.purge();
        long next = Math.min(nextTick(now), engine.alarms.ring(now));
        housekeeperTurnedAway = true;
        if (!inRound.compareAndSet(false, true)) {
            return next;
        }
        try {
            housekeeperTurnedAway = false;
            dirty = false;
            long roundAt = engine.now();
            next = Math.min(next, age(roundAt));
            next = Math.min(next, supply(roundAt));
            expectedAt = next;
        } finally {
            inRound.set(false);
        }
        engine.workers.flush();
        if (unattended && dirty) {
            runUntilClean();
        }
        return dirty ? now : next;
    }

    private long age(long now) {
        if (engine.shutdown.isDrained()) {
            return Time.NEVER;
        }
        engine.notices.warnIfLow(now);
        return Math.min(engine.sweeper.step(now), engine.lender.rehashIfCrowded(now));
    }

    /** Returns when the next round is due. */
    private long supply(long now) {
        engine.calls.review(now);
        long next = engine.stock.watchlist.review(now);
        if (!engine.capacity.shedSurplus(SHED_PER_ROUND)) {
            next = now;
        }
        engine.handoff.refuseAllIfStanding();
        next = Math.min(next, engine.checker.dispatch(now));
        next = Math.min(next, engine.creator.dispatch(now));
        next = Math.min(next, engine.sweeper.retireExpired(now));
        engine.destroyer.dispatch(now);
        engine.deliveries.reinforce(now);
        engine.shutdown.review();
        return Math.min(next, Math.min(engine.calls.nextDeadline(now), engine.workers.nextRetry(now)));
    }

    private long nextTick(long now) {
        if (isAnyoneWaiting()) {
            emptyTicks = 0;
        } else if (!ticking || ++emptyTicks > SPARE_TICKS) {
            emptyTicks = 0;
            ticking = false;
            if (!isAnyoneWaiting()) {
                return Time.NEVER;
            }
        }
        ticking = true;
        // In an outage there is nothing to hand out, and thousands of keys may be waiting.
        boolean barren = engine.capacity.live() == 0 && engine.deliveries.isEmpty();
        return now + (barren ? 10 : 1) * Time.MILLISECOND;
    }

    private boolean isAnyoneWaiting() {
        return !engine.handoff.isEmpty() || !engine.deliveries.isEmpty();
    }
}
