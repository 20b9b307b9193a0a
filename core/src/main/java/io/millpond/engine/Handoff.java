package io.millpond.engine;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Admits waiters and serves them strictly in order. Every method is lock-free. */
final class Handoff {
    private static final int DEPARTURES_BEFORE_PURGE = 1024;

    private final Engine engine;
    private final long fairAfter;
    private final Places places;
    private final Line line;

    /** Rises only once a waiter is in the line, so it can briefly be too low, even negative. */
    private final AtomicInteger waiting = new AtomicInteger();

    private final AtomicInteger departures = new AtomicInteger();

    Handoff(Engine engine, Line line) {
        this.engine = engine;
        this.line = line;
        fairAfter = engine.settings.waiting().fairAfter();
        places = new Places(engine.settings.waiting().maxWaiters());
    }

    int waiting() {
        return Math.max(0, waiting.get());
    }

    boolean isEmpty() {
        return line.oldest() == null;
    }

    /** Whether the next free entry must go to the oldest waiter. */
    boolean isOwed() {
        Waiter oldest = line.oldest();
        return oldest != null && (!oldest.competes() || engine.now() - oldest.arrivedAt >= fairAfter);
    }

    /** How long the oldest waiter has waited, or -1 if there is none. */
    long longestWait() {
        Waiter oldest = line.oldest();
        return oldest == null ? -1 : Math.max(0, engine.now() - oldest.arrivedAt);
    }

    /** Puts a waiter in line and returns null, or returns why it may not wait. */
    @Nullable
    Refusal admit(Waiter waiter, boolean limited) {
        Refusal refusal = engine.refusals.standing();
        if (refusal == null && waiter.deadline == waiter.arrivedAt) {
            refusal = Refusal.TIMEOUT;
        }
        if (refusal == null && limited && !takePlace()) {
            refusal = Refusal.OVERLOADED;
        }
        if (refusal != null) {
            engine.creator.want();
            return refusal;
        }
        waiter.limited = limited;
        line.add(waiter);
        waiting.incrementAndGet();
        Refusal late = engine.refusals.standing();
        if (late != null) {
            resolve(waiter, late);
        }
        pump();
        engine.upkeep.keepTicking();
        if (waiter.needsAlarm()) {
            engine.alarms.expect(waiter);
        }
        return null;
    }

    /** A caller for whom an idle resource only needs its check is not held to the limits. */
    private boolean takePlace() {
        int beingReadied = engine.gate.isLending() ? engine.checker.backlog() : 0;
        if (!places.tryTake(beingReadied)) {
            return false;
        }
        if (!engine.capacity.tryTakeSharedPlace(waiting() < beingReadied)) {
            places.giveBack();
            return false;
        }
        return true;
    }

    /** Ends a wait with a held entry or a refusal. False means that it had already ended. */
    boolean resolve(Waiter waiter, Object outcome) {
        if (!waiter.decide(outcome)) {
            return false;
        }
        waiting.decrementAndGet();
        if (waiter.limited) {
            places.giveBack();
            engine.capacity.giveBackSharedPlace();
        }
        if (outcome instanceof Refusal) {
            departures.incrementAndGet();
        }
        if (outcome == Refusal.TIMEOUT) {
            engine.creator.wantIfUnheard(waiter.arrivedAt);
        }
        waiter.signal();
        return true;
    }

    /** Gives a held entry to the oldest waiter. After false, the caller still holds it. */
    boolean give(Entry entry) {
        for (Waiter oldest = line.oldest(); oldest != null; oldest = line.oldest()) {
            // Read after the waiter arrived, so that it cannot get what an earlier refresh or suspend ruled out.
            if (entry.isDoomed() || !engine.gate.isLending()) {
                return false;
            }
            if (resolve(oldest, entry)) {
                return true;
            }
        }
        return false;
    }

    /** Gives free entries to waiters until either runs out. */
    void pump() {
        while (!isEmpty() && engine.gate.isLending()) {
            Entry entry = engine.stock.takeFresh(false);
            if (entry == null) {
                return;
            }
            if (!engine.capacity.retireIfUnwanted(entry) && !give(entry)) {
                engine.stock.put(entry);
            }
        }
    }

    /** Makes sure that the waiters, if any, notice an entry that was just freed. */
    void nudge() {
        Waiter oldest = line.oldest();
        if (oldest == null) {
            return;
        }
        if (oldest.competes()) {
            oldest.alert();
            if (oldest.isWaiting()) {
                return;
            }
        }
        pump();
    }

    void alertOldest() {
        Waiter oldest = line.oldest();
        if (oldest != null) {
            oldest.alert();
        }
    }

    /** Turns every waiter away, for as long as the pool would turn a newcomer away too. */
    void refuseAllIfStanding() {
        for (Waiter oldest = line.oldest(); oldest != null; oldest = line.oldest()) {
            Refusal refusal = engine.refusals.standing();
            if (refusal == null) {
                return;
            }
            resolve(oldest, refusal);
        }
    }

    /** Drops waiters that left from behind one that stays, once they could outnumber the rest. */
    void purge() {
        if (departures.get() > DEPARTURES_BEFORE_PURGE + waiting()) {
            departures.set(0);
            line.purge();
            engine.alarms.catchUp();
        }
    }
}
