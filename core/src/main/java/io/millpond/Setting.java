package io.millpond;

import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A setting that can be written as text: its name, how it is read, and which values it allows. */
final class Setting<V> {
    static final int MOST_RESOURCES = 1_000_000;

    private static final Map<String, Setting<?>> BY_KEY = new LinkedHashMap<>();

    static final Setting<String> NAME = new Setting<>(
            "name", text -> text, name -> !name.isBlank() && Text.isOneLine(name), "one line of text, not blank");
    static final Setting<Integer> MAX_SIZE = size("maxSize", 1);
    static final Setting<Integer> MIN_IDLE = size("minIdle", 0);
    static final Setting<Integer> INITIAL_SIZE = size("initialSize", 0);
    static final Setting<Duration> ACQUIRE_TIMEOUT = durationOrZero("acquireTimeout");
    static final Setting<Integer> MAX_WAITERS = count("maxWaiters", 0);
    static final Setting<Duration> FAIR_AFTER = durationOrZero("fairAfter");
    static final Setting<Duration> VALIDATE_AFTER_IDLE = durationOrZero("validateAfterIdle");
    static final Setting<Boolean> VALIDATE_ON_RELEASE = flag("validateOnRelease");
    static final Setting<Duration> KEEPALIVE = duration("keepalive");
    static final Setting<Duration> IDLE_TIMEOUT = duration("idleTimeout");
    static final Setting<Duration> MAX_LIFETIME = duration("maxLifetime");
    static final Setting<Duration> CALL_TIMEOUT = duration("callTimeout");
    static final Setting<Duration> LEAK_THRESHOLD = duration("leakThreshold");
    static final Setting<Boolean> LEAK_TRACING = flag("leakTracing");
    static final Setting<Boolean> RECLAIM_LEAKS = flag("reclaimLeaks");
    static final Setting<Boolean> FAIL_FAST = flag("failFast");
    static final Setting<Integer> MAX_CONCURRENT_CREATES = count("maxConcurrentCreates", 1);
    static final Setting<Duration> MIN_BACKOFF = finiteDuration("minBackoff");
    static final Setting<Duration> MAX_BACKOFF = finiteDuration("maxBackoff");
    static final Setting<Boolean> HOLD_TIMING = flag("holdTiming");
    static final Setting<Boolean> JMX = flag("jmx");
    static final Setting<Duration> STATUS_INTERVAL = duration("statusInterval");

    final String name;

    private final Function<String, V> reader;
    private final Predicate<V> allows;
    private final String allowed;

    private Setting(String name, Function<String, V> reader, Predicate<V> allows, String allowed) {
        this.name = name;
        this.reader = reader;
        this.allows = allows;
        this.allowed = allowed;
        BY_KEY.put(keyOf(name), this);
    }

    static List<Setting<?>> all() {
        return List.copyOf(BY_KEY.values());
    }

    /** Finds a setting whatever its letter case, dashes and underscores. */
    static Setting<?> named(String text) {
        String key = keyOf(text);
        Setting<?> setting = BY_KEY.get(key);
        if (setting != null) {
            return setting;
        }
        Setting<?> nearest = all().stream()
                .max(Comparator.comparingDouble(known -> likeness(key, keyOf(known.name))))
                .orElseThrow();
        throw new IllegalArgumentException(
                "There is no setting \"" + Text.oneLine(text) + "\"; the nearest is " + nearest.name);
    }

    V check(@Nullable V value) {
        if (value == null || !allows.test(value)) {
            throw value instanceof String text
                    ? unreadable(name, allowed, text)
                    : new IllegalArgumentException(name + " must be " + allowed + ", but is " + describe(value));
        }
        return value;
    }

    V read(@Nullable String text) {
        return check(text == null ? null : reader.apply(Text.strip(text)));
    }

    static String describe(@Nullable Object value) {
        return PoolConfig.NEVER.equals(value) ? "never" : Text.oneLine(String.valueOf(value));
    }

    private static Setting<Integer> size(String name, int least) {
        return new Setting<>(
                name,
                text -> readInt(name, text),
                size -> size >= least && size <= MOST_RESOURCES,
                "from " + least + " to 1,000,000");
    }

    private static Setting<Integer> count(String name, int least) {
        return new Setting<>(
                name,
                text -> text.equalsIgnoreCase("unlimited") ? PoolConfig.UNLIMITED : readInt(name, text),
                count -> count >= least,
                "at least " + least);
    }

    private static Setting<Duration> duration(String name) {
        return duration(name, span -> span.compareTo(Duration.ZERO) > 0, "positive (never turns it off)");
    }

    private static Setting<Duration> durationOrZero(String name) {
        return duration(name, span -> !span.isNegative(), "zero or positive");
    }

    private static Setting<Duration> finiteDuration(String name) {
        return duration(
                name,
                span -> Durations.nanos(span) > 0 && Durations.nanos(span) < Long.MAX_VALUE,
                "positive and finite");
    }

    private static Setting<Duration> duration(String name, Predicate<Duration> allows, String allowed) {
        return new Setting<>(name, text -> Durations.parse(name, text), allows, allowed);
    }

    private static Setting<Boolean> flag(String name) {
        return new Setting<>(name, text -> readFlag(name, text), flag -> true, "true or false");
    }

    private static int readInt(String name, String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException unreadable) {
            throw unreadable(name, "a whole number in plain digits", text);
        }
    }

    private static boolean readFlag(String name, String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw unreadable(name, "true or false", text);
        };
    }

    private static IllegalArgumentException unreadable(String name, String expected, String text) {
        return new IllegalArgumentException(name + " must be " + expected + ", but is \"" + Text.oneLine(text) + "\"");
    }

    /** Also drops spaces and invisible marks, such as the one that some editors put at the start of a file. */
    private static String keyOf(String name) {
        return name.replaceAll("[-_\\s\\h\\p{Cf}]", "").toLowerCase(Locale.ROOT);
    }

    /** The share of letters that two keys have in the same order, which copes with both typos and longer names. */
    private static double likeness(String one, String other) {
        int[] common = new int[other.length() + 1];
        for (int row = 0; row < one.length(); row++) {
            int diagonal = 0;
            for (int column = 1; column <= other.length(); column++) {
                int above = common[column];
                boolean same = one.charAt(row) == other.charAt(column - 1);
                common[column] = same ? diagonal + 1 : Math.max(above, common[column - 1]);
                diagonal = above;
            }
        }
        return (double) common[other.length()] / (one.length() + other.length());
    }
}
