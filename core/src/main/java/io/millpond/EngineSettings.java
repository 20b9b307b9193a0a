package io.millpond;

import static io.millpond.Durations.nanos;

import io.millpond.engine.Settings;
import io.millpond.engine.Time;
import java.util.concurrent.atomic.AtomicLong;

/** Translates the public settings into the engine's. */
final class EngineSettings {
    private static final AtomicLong UNNAMED_POOLS = new AtomicLong();

    private EngineSettings() {}

    static String nameFor(PoolConfig config) {
        return config.name().orElseGet(() -> "pool-" + UNNAMED_POOLS.incrementAndGet());
    }

    static Settings of(String name, PoolConfig config, Lifecycle<?> lifecycle, int initialSize) {
        return new Settings(
                name,
                new Settings.Sizes(config.maxSize(), config.minIdle(), initialSize, config.isFixed()),
                new Settings.Waiting(
                        nanos(config.acquireTimeout()),
                        config.maxWaiters(),
                        nanos(config.fairAfter()),
                        config.failFast(),
                        config.idleStrategy().orElse(null)),
                checks(config, lifecycle),
                new Settings.Ageing(nanos(config.idleTimeout()), nanos(config.maxLifetime())),
                new Settings.Creation(
                        config.maxConcurrentCreates(),
                        nanos(config.minBackoff()),
                        nanos(config.maxBackoff()),
                        nanos(config.callTimeout())),
                new Settings.Tracking(
                        nanos(config.leakThreshold()),
                        config.leakTracing(),
                        config.reclaimLeaks(),
                        config.holdTiming()),
                threads(config));
    }

    static Settings.Threads threads(PoolConfig config) {
        return new Settings.Threads(
                config.housekeeper().keeper, config.executor().orElse(null), config.clock());
    }

    private static Settings.Checks checks(PoolConfig config, Lifecycle<?> lifecycle) {
        if (!lifecycle.validates()) {
            return new Settings.Checks(Time.NEVER, Time.NEVER, false, lifecycle.resets());
        }
        return new Settings.Checks(
                nanos(config.validateAfterIdle()),
                nanos(config.keepalive()),
                config.validateOnRelease(),
                lifecycle.resets());
    }
}
