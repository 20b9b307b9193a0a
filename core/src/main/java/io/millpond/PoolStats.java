package io.millpond;

import io.millpond.engine.Census;
import io.millpond.engine.Stat;
import java.util.Optional;

/**
 * A snapshot of a pool. Immutable. Resources are read one by one while loans go on, so in a busy pool the figures need
 * not belong to one instant. Counts run from when the pool opened.
 */
public final class PoolStats {
    private final String name;
    private final Census census;

    PoolStats(String name, Census census) {
        this.name = name;
        this.census = census;
    }

    /** Returns the figures of a pool that has not opened yet, for an adapter that starts on first use. */
    public static PoolStats empty(String name, PoolConfig config) {
        return new PoolStats(
                name, Census.EMPTY.with(Stat.MAX_SIZE, config.maxSize()).with(Stat.MIN_IDLE, config.minIdle()));
    }

    /** Returns the pool's name. */
    public String name() {
        return name;
    }

    /** Returns the present maximum; for a keyed pool, the total over all keys. */
    public int maxSize() {
        return gauge(Stat.MAX_SIZE);
    }

    /** Returns how many spare resources the pool tries to keep; for a keyed pool, the sum over its present keys. */
    public int minIdle() {
        return gauge(Stat.MIN_IDLE);
    }

    /** Returns the number of resources: idle, active and reserved. */
    public int total() {
        return idle() + active() + reserved();
    }

    /** Returns the number of resources that are ready to lend, or being checked. */
    public int idle() {
        return gauge(Stat.IDLE);
    }

    /** Returns the number of resources that are on loan, or on their way to or from one. */
    public int active() {
        return gauge(Stat.ACTIVE);
    }

    /** Returns the number of resources that sit in lanes and are not on loan. */
    public int reserved() {
        return gauge(Stat.RESERVED);
    }

    /** Returns the number of callers and empty lane seats that are waiting. */
    public int waiting() {
        return gauge(Stat.WAITING);
    }

    /** Returns the number of creates in progress. */
    public int creating() {
        return gauge(Stat.CREATING);
    }

    /** Returns the number of resources that are being destroyed, or are queued for it. */
    public int destroying() {
        return gauge(Stat.DESTROYING);
    }

    /** Returns the number of calls that outlived {@code callTimeout} and have not returned. */
    public int hung() {
        return gauge(Stat.HUNG);
    }

    /** Returns how many loans have begun. */
    public long acquired() {
        return census.get(Stat.ACQUIRED);
    }

    /** Returns how many callers have timed out. */
    public long timeouts() {
        return census.get(Stat.TIMEOUTS);
    }

    /** Returns how many callers were refused because of {@code maxWaiters} or {@code failFast}. */
    public long refusals() {
        return census.get(Stat.REFUSALS);
    }

    /** Returns how many resources have been made. */
    public long created() {
        return census.get(Stat.CREATED);
    }

    /** Returns how many creates have failed or hung. */
    public long createFailures() {
        return census.get(Stat.CREATE_FAILURES);
    }

    /** Returns how many calls have outlived {@code callTimeout}. */
    public long hungCalls() {
        return census.get(Stat.HUNG_CALLS);
    }

    /** Returns how many loans have outlived {@code leakThreshold}. */
    public long leaks() {
        return census.get(Stat.LEAKS);
    }

    /** Returns how many resources have been destroyed. */
    public long destroyed() {
        return census.destroyed();
    }

    /** Returns how many resources have been destroyed for one reason. */
    public long destroyed(DestroyReason reason) {
        return census.destroyed(reason.toEngine());
    }

    /** Returns the times of callers that had to wait, whether they were served or failed. */
    public Timings waits() {
        return new Timings(census.waits());
    }

    /** Returns the lengths of finished loans. It is empty unless {@code holdTiming} is on. */
    public Timings holds() {
        return new Timings(census.holds());
    }

    /** Returns whether the pool is suspended. */
    public boolean suspended() {
        return census.isSuspended();
    }

    /** Returns whether the pool is closed. */
    public boolean closed() {
        return census.isClosed();
    }

    /** Returns what the latest create threw, if none has succeeded since. */
    public Optional<Throwable> createFailure() {
        return Optional.ofNullable(census.createFailure());
    }

    /** Returns true unless the pool is closed or suspended, creation is failing, or a call is hung. */
    public boolean healthy() {
        return problem().isEmpty();
    }

    /** Returns why the pool is not healthy, in one line. */
    public Optional<String> problem() {
        if (closed() || suspended()) {
            return Optional.of(closed() ? "closed" : "suspended");
        }
        return createFailure()
                .map(failure -> "creation is failing: " + Text.oneLine(failure.toString()))
                .or(() -> hung() == 0 ? Optional.empty() : Optional.of("hung calls: " + hung()));
    }

    /** Returns the main figures in one line. */
    @Override
    public String toString() {
        return name + ": total=" + total() + "/" + maxSize() + " idle=" + idle() + " active=" + active()
                + unlessZero("reserved", reserved()) + " waiting=" + waiting() + unlessZero("creating", creating())
                + unlessZero("destroying", destroying()) + " acquired=" + acquired() + " timeouts=" + timeouts()
                + unlessZero("refusals", refusals()) + " created=" + created() + " destroyed=" + destroyed()
                + unlessZero("createFailures", createFailures()) + unlessZero("leaks", leaks())
                + problem().map(problem -> " (" + problem + ")").orElse("");
    }

    private static String unlessZero(String label, long figure) {
        return figure == 0 ? "" : " " + label + "=" + figure;
    }

    private int gauge(Stat stat) {
        return (int) Math.min(Integer.MAX_VALUE, census.get(stat));
    }
}
