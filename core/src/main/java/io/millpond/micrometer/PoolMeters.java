package io.millpond.micrometer;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.millpond.DestroyReason;
import io.millpond.ManagedPool;
import io.millpond.PoolStats;
import io.millpond.Timings;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One pool's meters in one registry. */
final class PoolMeters {
    private static final String PREFIX = "millpond.";

    /** Micrometer would answer a second pool of the same name with the first one's meters. */
    private static final Map<MeterRegistry, Set<String>> NAMES_IN_USE =
            Collections.synchronizedMap(new WeakHashMap<>());

    private final MeterRegistry registry;
    private final ManagedPool pool;
    private final Snapshots snapshots;
    private final String poolTag;
    private final Tags tags;
    private final List<Meter> meters = new ArrayList<>();

    PoolMeters(MeterRegistry registry, String name, ManagedPool pool) {
        this.registry = registry;
        this.pool = pool;
        snapshots = new Snapshots(pool, registry.config().clock());
        poolTag = claim(registry, name);
        tags = Tags.of("pool", poolTag);

        gauge("size", "Resources: idle, active and reserved", PoolStats::total);
        gauge("idle", "Resources ready to lend", PoolStats::idle);
        gauge("active", "Resources on loan", PoolStats::active);
        gauge("reserved", "Unlent resources in lanes", PoolStats::reserved);
        gauge("waiting", "Callers waiting", PoolStats::waiting);
        gauge("creating", "Creates in progress", PoolStats::creating);
        gauge("destroying", "Resources being destroyed", PoolStats::destroying);
        gauge("hung", "Calls still running past callTimeout", PoolStats::hung);
        gauge("max.size", "The most resources at once", PoolStats::maxSize);
        gauge("min.idle", "Spare resources to keep ready", PoolStats::minIdle);
        gauge("healthy", "1 if the pool is healthy, or else 0", stats -> stats.healthy() ? 1 : 0);

        counter("loans", "Loans begun", PoolStats::acquired);
        counter("timeouts", "Callers that timed out", PoolStats::timeouts);
        counter("refusals", "Callers refused by maxWaiters or failFast", PoolStats::refusals);
        counter("creations", "Resources made", PoolStats::created);
        counter("creation.failures", "Creates that failed or hung", PoolStats::createFailures);
        counter("hung.calls", "Calls that outlived callTimeout", PoolStats::hungCalls);
        counter("leaks", "Loans that outlived leakThreshold", PoolStats::leaks);
        for (DestroyReason reason : DestroyReason.values()) {
            String why = reason.name().toLowerCase(Locale.ROOT);
            counter("destructions", "Resources destroyed", stats -> stats.destroyed(reason), "reason", why);
        }

        timer("waits", "Waits for a resource", PoolStats::waits);
        timer("holds", "Loans timed by holdTiming", PoolStats::holds);
    }

    @SuppressWarnings("ReferenceEquality") // Another pool under the same name needs its own meters.
    boolean isFor(@Nullable ManagedPool other) {
        return pool == other;
    }

    void remove() {
        meters.forEach(registry::remove);
        namesInUse(registry).remove(poolTag);
    }

    private void gauge(String name, String description, ToDoubleFunction<PoolStats> figure) {
        meters.add(Gauge.builder(PREFIX + name, snapshots, snapshots.reader(figure))
                .description(description)
                .tags(tags)
                .register(registry));
    }

    private void counter(String name, String description, ToDoubleFunction<PoolStats> figure, String... moreTags) {
        meters.add(FunctionCounter.builder(PREFIX + name, snapshots, snapshots.reader(figure))
                .description(description)
                .tags(tags.and(moreTags))
                .register(registry));
    }

    /** A function timer has only a count and a sum, so the longest time and the histogram are meters of their own. */
    private void timer(String name, String description, Function<PoolStats, Timings> timings) {
        ToDoubleFunction<PoolStats> count = stats -> timings.apply(stats).count();
        ToDoubleFunction<Snapshots> readCount = snapshots.reader(count);
        ToDoubleFunction<Snapshots> readTotal = secondsReader(timings.andThen(Timings::total));
        meters.add(FunctionTimer.builder(
                        PREFIX + name, snapshots, held -> (long) readCount.applyAsDouble(held), readTotal, SECONDS)
                .description(description)
                .tags(tags)
                .register(registry));

        ToDoubleFunction<Snapshots> readLongest = secondsReader(timings.andThen(Timings::max));
        meters.add(TimeGauge.builder(PREFIX + name + ".longest", snapshots, SECONDS, readLongest)
                .description(description + ": the longest since the pool opened")
                .tags(tags)
                .register(registry));

        String bucket = name + ".within";
        String bucketDescription = description + " that took at most le seconds";
        for (Duration bound : timings.apply(snapshots.latest()).histogram().keySet()) {
            String seconds =
                    BigDecimal.valueOf(bound.toNanos(), 9).stripTrailingZeros().toPlainString();
            ToDoubleFunction<PoolStats> within =
                    stats -> timings.apply(stats).histogram().getOrDefault(bound, 0L);
            counter(bucket, bucketDescription, within, "le", seconds);
        }
        counter(bucket, bucketDescription, count, "le", "+Inf");
    }

    private ToDoubleFunction<Snapshots> secondsReader(Function<PoolStats, Duration> figure) {
        return snapshots.reader(stats -> seconds(figure.apply(stats)));
    }

    /** Not by way of nanoseconds, which the sum of many waits can overflow. */
    private static double seconds(Duration time) {
        return time.toSeconds() + time.toNanosPart() / 1e9;
    }

    private static String claim(MeterRegistry registry, String name) {
        String tag = name;
        for (int next = 2; !namesInUse(registry).add(tag); next++) {
            tag = name + "#" + next;
        }
        return tag;
    }

    private static Set<String> namesInUse(MeterRegistry registry) {
        return NAMES_IN_USE.computeIfAbsent(registry, key -> ConcurrentHashMap.newKeySet());
    }
}
