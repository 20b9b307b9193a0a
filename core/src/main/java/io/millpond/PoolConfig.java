package io.millpond;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import org.agrona.concurrent.IdleStrategy;
import org.agrona.concurrent.NanoClock;
import org.agrona.concurrent.SystemNanoClock;
import org.jspecify.annotations.Nullable;

/**
 * A pool's settings. Immutable. A bad value is refused with an {@link IllegalArgumentException} that names the setting,
 * and is never adjusted. Values that were not set follow those that were, also after {@link #toBuilder}.
 */
public final class PoolConfig {
    /** Turns a duration setting off. */
    public static final Duration NEVER = ChronoUnit.FOREVER.getDuration();

    /** Turns a limit on a count off. */
    public static final int UNLIMITED = Integer.MAX_VALUE;

    private static final Duration MIN_BACKOFF = Duration.ofMillis(10);
    private static final Duration MAX_BACKOFF = Duration.ofSeconds(2);

    /** A private copy, never changed. */
    private final Builder chosen;

    private PoolConfig(Builder chosen) {
        this.chosen = chosen;
        requireOrder("minIdle", minIdle(), "maxSize", maxSize());
        requireOrder("initialSize", initialSize(), "maxSize", maxSize());
        requireOrder("minBackoff", minBackoff(), "maxBackoff", maxBackoff());
        if (leakThreshold().equals(NEVER) && reclaimLeaks()) {
            throw new IllegalArgumentException("reclaimLeaks needs a leakThreshold, but that is never");
        }
    }

    /** Starts from the defaults. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns the default settings. */
    public static PoolConfig defaults() {
        return builder().build();
    }

    /** Returns settings for exactly {@code size} resources: all are made at the start or opening fails, and none ages. */
    public static PoolConfig fixed(int size) {
        Builder builder = builder().maxSize(size).idleTimeout(NEVER).maxLifetime(NEVER);
        builder.fixed = true;
        return builder.build();
    }

    /**
     * Reads settings by {@link Builder#set}, the properties' defaults included.
     *
     * @throws IllegalArgumentException if a key is unknown or given twice, or a value is not valid
     */
    public static PoolConfig from(Properties properties) {
        Map<Object, Object> entries = new HashMap<>();
        properties.stringPropertyNames().forEach(key -> entries.put(key, properties.getProperty(key)));
        entries.putAll(properties);
        Builder builder = builder();
        entries.forEach((key, value) -> {
            Setting<?> setting = Setting.named(key.toString());
            if (builder.values.containsKey(setting)) {
                throw new IllegalArgumentException(setting.name + " is given twice, under different spellings");
            }
            builder.set(setting.name, value.toString());
        });
        return builder.build();
    }

    /** Lists the settings that can be given as text. */
    public static List<String> settingNames() {
        return Setting.all().stream().map(setting -> setting.name).toList();
    }

    /** Reads a duration as {@link Builder#set} does. The setting's name is for the error message. */
    public static Duration parseDuration(String setting, String text) {
        return Durations.parse(setting, text);
    }

    /** Starts from these settings. */
    public Builder toBuilder() {
        return chosen.copy();
    }

    /** Returns the name, if one was set. A pool without one makes its own. */
    public Optional<String> name() {
        return Optional.of(get(Setting.NAME, "")).filter(name -> !name.isEmpty());
    }

    /** See {@link Builder#maxSize}. */
    public int maxSize() {
        return get(Setting.MAX_SIZE, Math.max(20, Math.max(get(Setting.MIN_IDLE, 0), get(Setting.INITIAL_SIZE, 0))));
    }

    /** See {@link Builder#minIdle}. */
    public int minIdle() {
        return get(Setting.MIN_IDLE, chosen.fixed ? maxSize() : Math.min(5, maxSize()));
    }

    /** See {@link Builder#initialSize}. */
    public int initialSize() {
        return get(Setting.INITIAL_SIZE, minIdle());
    }

    /** See {@link Builder#acquireTimeout}. */
    public Duration acquireTimeout() {
        return get(Setting.ACQUIRE_TIMEOUT, Duration.ofSeconds(5));
    }

    /** See {@link Builder#maxWaiters}. */
    public int maxWaiters() {
        return get(Setting.MAX_WAITERS, UNLIMITED);
    }

    /** See {@link Builder#fairAfter}. */
    public Duration fairAfter() {
        return get(Setting.FAIR_AFTER, Duration.ofMillis(1));
    }

    /** See {@link Builder#validateAfterIdle}. */
    public Duration validateAfterIdle() {
        return get(Setting.VALIDATE_AFTER_IDLE, Duration.ofMillis(500));
    }

    /** See {@link Builder#validateOnRelease}. */
    public boolean validateOnRelease() {
        return get(Setting.VALIDATE_ON_RELEASE, false);
    }

    /** See {@link Builder#keepalive}. */
    public Duration keepalive() {
        return get(Setting.KEEPALIVE, Duration.ofSeconds(30));
    }

    /** See {@link Builder#idleTimeout}. */
    public Duration idleTimeout() {
        return get(Setting.IDLE_TIMEOUT, Duration.ofMinutes(5));
    }

    /** See {@link Builder#maxLifetime}. */
    public Duration maxLifetime() {
        return get(Setting.MAX_LIFETIME, Duration.ofMinutes(30));
    }

    /** See {@link Builder#callTimeout}. */
    public Duration callTimeout() {
        return get(Setting.CALL_TIMEOUT, Duration.ofSeconds(30));
    }

    /** See {@link Builder#leakThreshold}. */
    public Duration leakThreshold() {
        return get(Setting.LEAK_THRESHOLD, Duration.ofMinutes(2));
    }

    /** See {@link Builder#leakTracing}. */
    public boolean leakTracing() {
        return get(Setting.LEAK_TRACING, false);
    }

    /** See {@link Builder#reclaimLeaks}. */
    public boolean reclaimLeaks() {
        return get(Setting.RECLAIM_LEAKS, false);
    }

    /** See {@link Builder#failFast}. */
    public boolean failFast() {
        return get(Setting.FAIL_FAST, false);
    }

    /** See {@link Builder#maxConcurrentCreates}. */
    public int maxConcurrentCreates() {
        return get(Setting.MAX_CONCURRENT_CREATES, 64);
    }

    /** See {@link Builder#minBackoff}. */
    public Duration minBackoff() {
        return get(Setting.MIN_BACKOFF, Collections.min(List.of(MIN_BACKOFF, get(Setting.MAX_BACKOFF, MAX_BACKOFF))));
    }

    /** See {@link Builder#maxBackoff}. */
    public Duration maxBackoff() {
        return get(Setting.MAX_BACKOFF, Collections.max(List.of(MAX_BACKOFF, minBackoff())));
    }

    /** See {@link Builder#holdTiming}. */
    public boolean holdTiming() {
        return get(Setting.HOLD_TIMING, false);
    }

    /** See {@link Builder#jmx}. */
    public boolean jmx() {
        return get(Setting.JMX, false);
    }

    /** See {@link Builder#statusInterval}. */
    public Duration statusInterval() {
        return get(Setting.STATUS_INTERVAL, NEVER);
    }

    /** See {@link Builder#housekeeper}. */
    public Housekeeper housekeeper() {
        return chosen.housekeeper;
    }

    /** See {@link Builder#executor}. */
    public Optional<Executor> executor() {
        return Optional.ofNullable(chosen.executor);
    }

    /** See {@link Builder#clock}. */
    public NanoClock clock() {
        return chosen.clock;
    }

    /** See {@link Builder#idleStrategy}. */
    public Optional<IdleStrategy> idleStrategy() {
        return Optional.ofNullable(chosen.idleStrategy);
    }

    /** See {@link Builder#listener}. */
    public Optional<PoolListener> listener() {
        return Optional.ofNullable(chosen.listener);
    }

    /** Lists the text settings that were set. */
    @Override
    public String toString() {
        return Setting.all().stream()
                .filter(chosen.values::containsKey)
                .map(setting -> setting.name + "=" + Setting.describe(requireNonNull(chosen.values.get(setting))))
                .collect(Collectors.joining(", ", "PoolConfig[", "]"));
    }

    boolean isFixed() {
        return chosen.fixed;
    }

    /** These settings with new sizes. The initial size is history by then, so it follows them again. */
    PoolConfig resized(int minIdle, int maxSize) {
        Builder builder = toBuilder().minIdle(minIdle).maxSize(maxSize);
        builder.values.remove(Setting.INITIAL_SIZE);
        return builder.build();
    }

    @SuppressWarnings("unchecked") // Each value was put under its own setting.
    private <V> V get(Setting<V> setting, V fallback) {
        return (V) chosen.values.getOrDefault(setting, fallback);
    }

    private static <V extends Comparable<V>> void requireOrder(String lowName, V low, String highName, V high) {
        if (low.compareTo(high) > 0) {
            throw new IllegalArgumentException(
                    lowName + " (" + low + ") must not exceed " + highName + " (" + high + ")");
        }
    }

    /** Collects settings. {@link PoolConfig#NEVER} turns a duration off. */
    public static final class Builder {
        private final Map<Setting<?>, Object> values = new HashMap<>();
        private boolean fixed;
        private Housekeeper housekeeper = Housekeeper.shared();
        private NanoClock clock = SystemNanoClock.INSTANCE;
        private @Nullable Executor executor;
        private @Nullable IdleStrategy idleStrategy;
        private @Nullable PoolListener listener;

        private Builder() {}

        /** The name in every message and metric. By default one is generated. */
        public Builder name(String name) {
            return put(Setting.NAME, name);
        }

        /**
         * The most resources at once, counting those being made or destroyed: 1 to 1,000,000. Default 20, or more if
         * {@code minIdle} or {@code initialSize} is set higher.
         */
        public Builder maxSize(int maxSize) {
            return put(Setting.MAX_SIZE, maxSize);
        }

        /** How many spare resources to keep ready. Default 5, or {@code maxSize} if that is less. */
        public Builder minIdle(int minIdle) {
            return put(Setting.MIN_IDLE, minIdle);
        }

        /**
         * How many resources to make, in parallel, before {@code open} returns. Zero starts lazily. Default {@code
         * minIdle}.
         */
        public Builder initialSize(int initialSize) {
            return put(Setting.INITIAL_SIZE, initialSize);
        }

        /** How long a caller waits. Zero acts as {@code tryAcquire}, and throws on a miss. Default 5 s. */
        public Builder acquireTimeout(Duration acquireTimeout) {
            return put(Setting.ACQUIRE_TIMEOUT, acquireTimeout);
        }

        /** How many callers may wait; more are refused at once. Default unlimited. */
        public Builder maxWaiters(int maxWaiters) {
            return put(Setting.MAX_WAITERS, maxWaiters);
        }

        /** How long the oldest waiter may be overtaken. Zero is strict first come, first served. Default 1 ms. */
        public Builder fairAfter(Duration fairAfter) {
            return put(Setting.FAIR_AFTER, fairAfter);
        }

        /**
         * With a validator, how long a resource may be idle and still be lent unchecked. Zero checks every loan.
         * Default 500 ms.
         */
        public Builder validateAfterIdle(Duration validateAfterIdle) {
            return put(Setting.VALIDATE_AFTER_IDLE, validateAfterIdle);
        }

        /** Whether to check a resource on its way back too, on the returning thread. Default false. */
        public Builder validateOnRelease(boolean validateOnRelease) {
            return put(Setting.VALIDATE_ON_RELEASE, validateOnRelease);
        }

        /** With a validator, how often an idle resource is checked in the background. Default 30 s. */
        public Builder keepalive(Duration keepalive) {
            return put(Setting.KEEPALIVE, keepalive);
        }

        /** How long a resource beyond {@code minIdle} stays without being needed. Default 5 min. */
        public Builder idleTimeout(Duration idleTimeout) {
            return put(Setting.IDLE_TIMEOUT, idleTimeout);
        }

        /**
         * The age at which a resource is retired, less up to a fifth drawn for each. It never ends a loan. Default 30
         * min.
         */
        public Builder maxLifetime(Duration maxLifetime) {
            return put(Setting.MAX_LIFETIME, maxLifetime);
        }

        /** How long a create, validate or destroy may run before it is interrupted and written off. Default 30 s. */
        public Builder callTimeout(Duration callTimeout) {
            return put(Setting.CALL_TIMEOUT, callTimeout);
        }

        /** How long a loan may last before it is reported, once, with its holder. Default 2 min. */
        public Builder leakThreshold(Duration leakThreshold) {
            return put(Setting.LEAK_THRESHOLD, leakThreshold);
        }

        /**
         * Whether to record the stack of each acquire for leak reports, at a cost of microseconds a loan. Default
         * false.
         */
        public Builder leakTracing(boolean leakTracing) {
            return put(Setting.LEAK_TRACING, leakTracing);
        }

        /** Whether to end a reported loan, and destroy and replace its resource. Default false. */
        public Builder reclaimLeaks(boolean reclaimLeaks) {
            return put(Setting.RECLAIM_LEAKS, reclaimLeaks);
        }

        /** Whether callers fail at once while creation is failing and the pool is empty. Default false. */
        public Builder failFast(boolean failFast) {
            return put(Setting.FAIL_FAST, failFast);
        }

        /** How many creates may run at once. Default 64. */
        public Builder maxConcurrentCreates(int maxConcurrentCreates) {
            return put(Setting.MAX_CONCURRENT_CREATES, maxConcurrentCreates);
        }

        /** The first pause after a failed create. Default 10 ms, or the longest pause if that is less. */
        public Builder minBackoff(Duration minBackoff) {
            return put(Setting.MIN_BACKOFF, minBackoff);
        }

        /** The longest pause between failing creates. Default 2 s, or the first pause if that is more. */
        public Builder maxBackoff(Duration maxBackoff) {
            return put(Setting.MAX_BACKOFF, maxBackoff);
        }

        /** Whether to time each loan outside lanes, at a cost of two clock reads. Default false. */
        public Builder holdTiming(boolean holdTiming) {
            return put(Setting.HOLD_TIMING, holdTiming);
        }

        /** Whether to register an MBean for the pool. Default false. */
        public Builder jmx(boolean jmx) {
            return put(Setting.JMX, jmx);
        }

        /** How often to log a line of statistics. Default never. */
        public Builder statusInterval(Duration statusInterval) {
            return put(Setting.STATUS_INTERVAL, statusInterval);
        }

        /** Who keeps time for the pool. Default {@link Housekeeper#shared}. */
        public Builder housekeeper(Housekeeper housekeeper) {
            this.housekeeper = requireNonNull(housekeeper, "housekeeper");
            return this;
        }

        /**
         * Where hooks, completions and events run. Deadlines hold only if it neither blocks nor runs tasks on the calling
         * thread. By default, daemon threads that all pools share.
         */
        public Builder executor(Executor executor) {
            this.executor = requireNonNull(executor, "executor");
            return this;
        }

        /** The source of time, which must not run backwards. Default {@link System#nanoTime}. */
        public Builder clock(NanoClock clock) {
            this.clock = requireNonNull(clock, "clock");
            return this;
        }

        /** How blocking callers wait instead of parking. All of them share it, so prefer one that keeps no state. */
        public Builder idleStrategy(IdleStrategy idleStrategy) {
            this.idleStrategy = requireNonNull(idleStrategy, "idleStrategy");
            return this;
        }

        /** Who hears of the pool's events. By default they are only logged. */
        public Builder listener(PoolListener listener) {
            this.listener = requireNonNull(listener, "listener");
            return this;
        }

        /**
         * Sets a setting from text. The key may be in any letter case, with dashes or underscores. A duration is written
         * as {@code 500ms}, {@code 30s}, {@code 5m}, {@code PT30S} or {@code never}; a bare number is refused.
         */
        public Builder set(String key, String text) {
            Setting<?> setting = Setting.named(key);
            values.put(setting, setting.read(text));
            return this;
        }

        /** Returns the settings, after checking them against each other. */
        public PoolConfig build() {
            return new PoolConfig(copy());
        }

        private <V> Builder put(Setting<V> setting, V value) {
            values.put(setting, setting.check(value));
            return this;
        }

        private Builder copy() {
            Builder copy = new Builder();
            copy.values.putAll(values);
            copy.fixed = fixed;
            copy.housekeeper = housekeeper;
            copy.clock = clock;
            copy.executor = executor;
            copy.idleStrategy = idleStrategy;
            copy.listener = listener;
            return copy;
        }
    }
}
