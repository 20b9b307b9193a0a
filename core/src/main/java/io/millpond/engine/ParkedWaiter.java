package io.millpond.engine;

import java.util.concurrent.locks.LockSupport;
import org.agrona.concurrent.IdleStrategy;

/** A thread that waits in line, parked or by the user's idle strategy. */
final class ParkedWaiter extends Waiter {
    /** After losing a race, a waiter looks again by itself, which spares busy releasers a system call each. */
    private static final long NAP = 50 * Time.MICROSECOND;

    /** A few microseconds: enough for a short loan on another core to end. */
    private static final int INSISTENT_SPINS = Engine.CORES > 1 ? 128 : 0;

    private final Thread thread = Thread.currentThread();

    /** While set, this waiter will pump again before it sleeps, so no one need wake it. */
    private volatile boolean alerted;

    /** While set, this waiter is owed the next entry and will see it unwoken, which makes for the cheapest hand-off. */
    private volatile boolean insisting;

    ParkedWaiter(Engine engine, long arrivedAt, long deadline) {
        super(engine, arrivedAt, deadline);
    }

    /** Joins the line, or throws if it is refused at once. */
    void join(boolean limited) {
        Refusal refusal = engine.handoff.admit(this, limited);
        if (refusal != null) {
            throw engine.refusals.exception(refusal, 0);
        }
    }

    /** Returns the entry, held. If an interrupt and an entry arrive together, the entry goes back to the pool. */
    Entry await() throws InterruptedException {
        Entry entry = null;
        try {
            if (isWaiting() && engine.canSupply()) {
                engine.upkeep.runOnce();
            }
            awaitOutcome();
            // A release that found this waiter alerted woke no one else.
            if (alerted && granted() != null) {
                engine.handoff.pump();
            }
            entry = conclude();
            return entry;
        } finally {
            if (entry == null) {
                abandon(engine.returns::circulate);
            }
        }
    }

    private void awaitOutcome() throws InterruptedException {
        IdleStrategy strategy = engine.settings.waiting().idleStrategy();
        if (strategy != null) {
            strategy.reset();
        }
        while (isWaiting()) {
            if (Thread.interrupted()) {
                throw new InterruptedException("Interrupted while waiting for pool " + engine.name);
            }
            long remaining = deadline - engine.now();
            if (remaining <= 0) {
                engine.handoff.pump();
                engine.handoff.resolve(this, Refusal.TIMEOUT);
            } else if (alerted) {
                compete(strategy == null ? Math.min(NAP, remaining) : 0);
            } else if (strategy == null) {
                LockSupport.parkNanos(engine, remaining);
            } else {
                strategy.idle();
            }
        }
    }

    private void compete(long nap) {
        engine.handoff.pump();
        insisting = true;
        for (int spin = 0; spin < INSISTENT_SPINS && isWaiting(); spin++) {
            Thread.onSpinWait();
        }
        insisting = false;
        if (isWaiting()) {
            LockSupport.parkNanos(engine, nap);
            alerted = false;
            engine.handoff.pump();
        }
    }

    @Override
    boolean needsAlarm() {
        return !engine.timeline.isSystemTime();
    }

    @Override
    boolean competes() {
        return !insisting;
    }

    @Override
    void alert() {
        if (!alerted) {
            alerted = true;
            wake();
        }
    }

    @Override
    void signal() {
        if (insisting) {
            // Otherwise the new holder would do this at its first release, while the entry lay idle.
            engine.handoff.alertOldest();
        } else {
            wake();
        }
    }

    private void wake() {
        if (thread != Thread.currentThread()) {
            LockSupport.unpark(thread);
        }
    }
}
