package io.millpond;

import static java.util.Objects.requireNonNull;

import io.millpond.engine.Keeper;
import java.util.concurrent.ThreadFactory;
import org.agrona.concurrent.Agent;

/**
 * Keeps time for any number of pools: ageing, leak reports, back-off and the deadlines of futures. It runs no hook and
 * no callback; those go to workers.
 */
public final class Housekeeper implements Agent {
    private static final Housekeeper SHARED = new Housekeeper(Keeper.onOwnThread());

    final Keeper keeper;

    private Housekeeper(Keeper keeper) {
        this.keeper = keeper;
    }

    /** Returns the default: one daemon thread for all pools, which lives while any of them does. */
    public static Housekeeper shared() {
        return SHARED;
    }

    /** Returns a housekeeper with a daemon thread of its own, which lives while any of its pools does. */
    public static Housekeeper dedicated(ThreadFactory threads) {
        return new Housekeeper(Keeper.onThreadFrom(requireNonNull(threads, "threads")));
    }

    /**
     * Returns a housekeeper with no thread. Call {@link #doWork} from one thread at a time, at least once a millisecond.
     * Opening and closing a pool work without it: once {@code close} has returned, a late release hands its resource to
     * a worker itself.
     */
    public static Housekeeper manual() {
        return new Housekeeper(Keeper.manual());
    }

    /**
     * Does a bounded amount of work, never blocks, and allocates nothing when there is nothing to do.
     *
     * @return zero if nothing was due
     * @throws IllegalStateException unless this housekeeper is {@linkplain #manual manual}
     */
    @Override
    public int doWork() {
        if (!keeper.isManual()) {
            throw new IllegalStateException(
                    "This housekeeper has its own thread; use Housekeeper.manual() to drive one");
        }
        return keeper.doWork();
    }

    @Override
    public String roleName() {
        return keeper.roleName();
    }
}
