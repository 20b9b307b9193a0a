package io.millpond.stress.race;

import io.millpond.PoolConfig;
import java.time.Duration;

/** The state in which a race finds the pool. Unless its name says otherwise, the pool has one resource. */
public enum Start {
    /** Nothing has been made yet. */
    EMPTY,
    /** Idle in its queue, and on no thread's list. */
    NEVER_LENT,
    /** Freed by a store, so still marked as lent. */
    RETURNED,
    /** Resting, and due for a check. */
    STALE,
    TWO_IDLE,
    /** Idle, with a waiter whom the suspension holds back. */
    SUSPENDED,
    /** Taken in place, so that its borrower can end the loan by a store. */
    FAST_LEASE,
    /** Taken from its queue, so that its release must put it back there. */
    SLOW_LEASE,
    /** A fast lease that a store has already ended, so that each ending is a second one. */
    ENDED_LEASE,
    FAST_TICKET,
    SLOW_TICKET,
    LEASE_WITH_RESET,
    TICKET_WITH_RESET,
    /** In a pool that checks every loan, on the way out and on the way back. */
    LEASE_WITH_CHECKS,
    LEASE_WITH_WAITER,
    TICKET_WITH_WAITER,
    /** A fast lease, and an idle resource beside it. */
    LEASE_OF_TWO,
    /** Two tickets and two waiters. */
    TWO_WITH_WAITERS,
    /** On loan from a lane, which only the first thread may touch. */
    LANE_LOAN;

    int size() {
        return this == TWO_IDLE || this == LEASE_OF_TWO || this == TWO_WITH_WAITERS ? 2 : 1;
    }

    boolean resets() {
        return this == LEASE_WITH_RESET || this == TICKET_WITH_RESET;
    }

    boolean needsChecks() {
        return this == STALE || this == LEASE_WITH_CHECKS;
    }

    void configure(PoolConfig.Builder settings) {
        settings.maxSize(size()).minIdle(0).initialSize(this == EMPTY ? 0 : size());
        switch (this) {
            case STALE -> settings.validateAfterIdle(Scene.LIMIT.dividedBy(8));
            case LEASE_WITH_CHECKS -> settings.validateAfterIdle(Duration.ZERO).validateOnRelease(true);
            case SUSPENDED, LEASE_WITH_WAITER, TICKET_WITH_WAITER, TWO_WITH_WAITERS ->
                settings.fairAfter(Duration.ZERO);
            default -> {}
        }
    }

    void arrange(Scene scene) {
        switch (this) {
            case EMPTY, NEVER_LENT, TWO_IDLE -> {}
            case RETURNED -> {
                scene.cycle();
                scene.cycle();
            }
            case STALE -> scene.clockwork.advance(Scene.LIMIT.dividedBy(4));
            case SUSPENDED -> {
                scene.cycle();
                scene.suspend();
                scene.addEarlyWaiter();
            }
            case FAST_LEASE, LEASE_OF_TWO -> {
                scene.cycle();
                scene.contested = scene.tryLease();
            }
            case ENDED_LEASE -> {
                FAST_LEASE.arrange(scene);
                scene.endContested(false);
            }
            case FAST_TICKET -> {
                scene.cycle();
                scene.contested = scene.tryTicket();
            }
            case SLOW_LEASE, LEASE_WITH_RESET, LEASE_WITH_CHECKS -> scene.contested = scene.tryLease();
            case SLOW_TICKET, TICKET_WITH_RESET -> scene.contested = scene.tryTicket();
            case LEASE_WITH_WAITER -> {
                FAST_LEASE.arrange(scene);
                scene.addEarlyWaiter();
            }
            case TICKET_WITH_WAITER -> {
                FAST_TICKET.arrange(scene);
                scene.addEarlyWaiter();
            }
            case TWO_WITH_WAITERS -> {
                scene.tryTicket();
                scene.contested = scene.tryTicket();
                scene.addEarlyWaiter();
                scene.addEarlyWaiter();
            }
            case LANE_LOAN -> scene.contested = scene.borrowFromLane();
        }
    }
}
