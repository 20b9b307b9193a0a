package io.millpond.micrometer;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.millpond.ManagedPool;
import io.millpond.PoolRegistry;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Publishes pools' statistics as {@code millpond.*} meters, tagged with {@code pool}. Loans pay nothing for it: a scrape
 * takes one snapshot of each pool. If a name is already in use in a meter registry, later pools get {@code name#2} and
 * so on.
 */
public final class PoolMetrics implements MeterBinder, AutoCloseable {
    private final Supplier<Map<String, ManagedPool>> pools;
    private final Map<MeterRegistry, Map<String, PoolMeters>> published = new HashMap<>();
    private final Runnable stopWatching;
    private boolean closed;

    /** Makes a binder for one pool. Its meters stay until this binder is closed. */
    public PoolMetrics(ManagedPool pool) {
        requireNonNull(pool, "pool");
        pools = () -> Map.of(pool.name(), pool);
        stopWatching = () -> {};
    }

    /** Makes a binder for a registry's pools, under their names in it. Meters come and go as the pools do. */
    public PoolMetrics(PoolRegistry registry) {
        pools = requireNonNull(registry, "registry")::pools;
        stopWatching = registry.watch(this::update);
    }

    /**
     * Registers the meters. A second call with the same registry adds none.
     *
     * @throws IllegalStateException if this binder is closed
     */
    @Override
    public synchronized void bindTo(MeterRegistry registry) {
        if (closed) {
            throw new IllegalStateException("This PoolMetrics is closed");
        }
        published.putIfAbsent(requireNonNull(registry, "registry"), new HashMap<>());
        update();
    }

    /** Removes the meters from every registry. The pools stay open. */
    @Override
    public synchronized void close() {
        closed = true;
        stopWatching.run();
        update();
        published.clear();
    }

    private synchronized void update() {
        Map<String, ManagedPool> present = closed ? Map.of() : pools.get();
        published.forEach((registry, meters) -> {
            Map.copyOf(meters).forEach((name, old) -> {
                if (!old.isFor(present.get(name))) {
                    meters.remove(name);
                    old.remove();
                }
            });
            present.forEach((name, pool) -> meters.computeIfAbsent(name, key -> new PoolMeters(registry, name, pool)));
        });
    }
}
