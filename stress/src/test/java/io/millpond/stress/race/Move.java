package io.millpond.stress.race;

import io.millpond.PoolConfig;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;

/** What one thread does in a race. The endings all aim at the one loan that the {@link Start} made. */
@SuppressWarnings("FutureReturnValueIgnored") // The scene keeps its futures, and the audit awaits the shutdown.
public enum Move {
    TRY_LEASE,
    TRY_TICKET,
    /** Borrows and releases twice, the second time by a store. */
    CYCLE,
    /** Joins the line with a future. */
    WAIT,
    /** Reserves a lane, borrows from it and closes it. */
    RESERVE,
    GET,
    RELEASE,
    /** Releases and runs two whole loans. The second ends by a store, so a late store would bring it back. */
    RELEASE_AND_CYCLE,
    /** Releases, runs a whole loan, and keeps a third, which a stale ending would cut short. */
    RELEASE_AND_BORROW,
    INVALIDATE,
    /** Cancels the oldest future. */
    CANCEL,
    // The housekeeper, as each of its limits falls due.
    HOUSEKEEP,
    TIME_OUT,
    MARK_STALE,
    KEEPALIVE,
    EXPIRE,
    SHED_IDLE,
    RECLAIM_LEAK,
    // Management.
    EVICT,
    REFRESH,
    SHRINK,
    GROW,
    SUSPEND,
    RESUME,
    SHUTDOWN,
    CLOSE_NOW,
    /** Waits on the thread itself, so another move must let it go. */
    BLOCK,
    // These let a blocked thread go, and give it two reasons to wake.
    RELEASE_AND_INTERRUPT,
    INTERRUPT_AND_RELEASE,
    TIME_OUT_AND_RELEASE;

    /** The moves that finish whatever the others do. */
    public static final List<Move> INDEPENDENT = List.copyOf(EnumSet.range(TRY_LEASE, CLOSE_NOW));

    void configure(PoolConfig.Builder settings) {
        switch (this) {
            case MARK_STALE -> settings.validateAfterIdle(Scene.LIMIT);
            case KEEPALIVE -> settings.keepalive(Scene.LIMIT);
            case EXPIRE -> settings.maxLifetime(Scene.LIMIT);
            case SHED_IDLE -> settings.idleTimeout(Scene.LIMIT);
            case RECLAIM_LEAK -> settings.leakThreshold(Scene.LIMIT).reclaimLeaks(true);
            default -> {}
        }
    }

    /** Whether the sweeper must have seen the pool once before this move can take effect. */
    boolean isAgeing() {
        return compareTo(MARK_STALE) >= 0 && compareTo(RECLAIM_LEAK) <= 0;
    }

    /** Returns a word for what the caller saw. */
    String play(Scene scene) {
        return switch (this) {
            case TRY_LEASE -> lentOrMissed(scene.tryLease());
            case TRY_TICKET -> lentOrMissed(scene.tryTicket());
            case CYCLE -> {
                scene.cycle();
                yield lentOrMissed(scene.cycle());
            }
            case WAIT -> {
                scene.await(Scene.FOREVER);
                yield "asked";
            }
            case RESERVE -> lentOrMissed(scene.passThroughLane());
            case GET -> scene.look();
            case RELEASE -> scene.endContested(false);
            case RELEASE_AND_CYCLE -> {
                scene.endContested(false);
                scene.cycle();
                yield lentOrMissed(scene.cycle());
            }
            case RELEASE_AND_BORROW -> {
                scene.endContested(false);
                scene.cycle();
                yield lentOrMissed(scene.tryLease());
            }
            case INVALIDATE -> scene.endContested(true);
            case CANCEL -> scene.cancel();
            case BLOCK -> scene.block();
            default -> {
                act(scene);
                yield "done";
            }
        };
    }

    private void act(Scene scene) {
        switch (this) {
            case HOUSEKEEP -> scene.housekeep(Duration.ofMillis(1));
            case TIME_OUT, MARK_STALE, KEEPALIVE, EXPIRE, SHED_IDLE, RECLAIM_LEAK ->
                scene.housekeep(Scene.LIMIT.multipliedBy(2));
            case EVICT -> scene.evict();
            case REFRESH -> scene.refresh();
            case SHRINK -> scene.pool.resize(0, 1);
            case GROW -> scene.pool.resize(0, Scene.GROWN_SIZE);
            case SUSPEND -> scene.suspend();
            case RESUME -> scene.pool.resume();
            case SHUTDOWN -> scene.close(scene.pool::shutdown);
            case CLOSE_NOW -> scene.close(() -> scene.pool.close(Duration.ZERO));
            case RELEASE_AND_INTERRUPT -> {
                scene.endContested(false);
                scene.interruptBlocked();
            }
            case INTERRUPT_AND_RELEASE -> {
                scene.interruptBlocked();
                scene.endContested(false);
            }
            case TIME_OUT_AND_RELEASE -> {
                scene.clockwork.skip(Scene.FOREVER);
                scene.endContested(false);
            }
            default -> throw new IllegalArgumentException(name());
        }
    }

    private static String lentOrMissed(Borrowing borrowing) {
        return borrowing == null ? "missed" : "lent";
    }
}
