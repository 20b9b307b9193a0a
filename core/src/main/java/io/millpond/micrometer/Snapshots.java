package io.millpond.micrometer;

import io.micrometer.core.instrument.Clock;
import io.millpond.ManagedPool;
import io.millpond.PoolStats;
import java.util.function.ToDoubleFunction;

/**
 * Shares one snapshot among a pool's meters, as taking one visits every resource. Micrometer does not say when a scrape
 * begins, but a scrape reads each meter once, so a meter that asks again starts the next.
 */
final class Snapshots {
    /** Bounds how stale a figure can be when meters are read one at a time. */
    private static final long SHELF_LIFE_NANOS = 1_000_000_000;

    private final ManagedPool pool;
    private final Clock clock;
    private PoolStats latest;
    private long takenAt;
    private long serial;

    Snapshots(ManagedPool pool, Clock clock) {
        this.pool = pool;
        this.clock = clock;
        latest = pool.stats();
    }

    synchronized PoolStats latest() {
        return latest;
    }

    /** One meter's view. It holds on to the snapshots, which Micrometer itself would hold only weakly. */
    ToDoubleFunction<Snapshots> reader(ToDoubleFunction<PoolStats> figure) {
        return new ToDoubleFunction<>() {
            private long seen;

            @Override
            public double applyAsDouble(Snapshots ignored) {
                synchronized (Snapshots.this) {
                    if (seen == serial || clock.monotonicTime() - takenAt >= SHELF_LIFE_NANOS) {
                        latest = pool.stats();
                        takenAt = clock.monotonicTime();
                        serial++;
                    }
                    seen = serial;
                    return figure.applyAsDouble(latest);
                }
            }
        };
    }
}
