package io.millpond;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads, checks and converts durations. */
final class Durations {
    private static final Pattern AMOUNT_AND_UNIT = Pattern.compile("([+-]?\\d{1,19}(?:\\.\\d{1,9})?)\\s*(\\p{L}*)");

    private Durations() {}

    /** Saturates, so anything beyond 292 years is the engine's "never". */
    static long nanos(Duration duration) {
        return TimeUnit.NANOSECONDS.convert(duration);
    }

    static long timeout(Duration timeout) {
        if (requireNonNull(timeout, "timeout").isNegative()) {
            throw new IllegalArgumentException("timeout must not be negative, but is " + timeout);
        }
        return nanos(timeout);
    }

    static Duration parse(String setting, String text) {
        String value = Text.strip(text).toLowerCase(Locale.ROOT);
        if (value.equals("never") || value.equals("off")) {
            return PoolConfig.NEVER;
        }
        Matcher matcher = AMOUNT_AND_UNIT.matcher(value);
        boolean isPlain = matcher.matches();
        if (isPlain && matcher.group(2).isEmpty()) {
            throw new IllegalArgumentException(
                    setting + " needs a unit: write " + value + "ms or " + value + "s rather than " + value);
        }
        try {
            return isPlain ? scale(new BigDecimal(matcher.group(1)), matcher.group(2)) : Duration.parse(value);
        } catch (DateTimeParseException | ArithmeticException unreadable) {
            throw new IllegalArgumentException(
                    setting + " must be a duration such as 500ms, 30s, 5m, PT30S or never, but is \""
                            + Text.oneLine(text) + "\"",
                    unreadable);
        }
    }

    private static Duration scale(BigDecimal amount, String unitName) {
        TimeUnit unit = switch (unitName) {
            case "ns", "nanos", "nanosecond", "nanoseconds" -> TimeUnit.NANOSECONDS;
            case "us", "\u00b5s", "\u03bcs", "micros", "microsecond", "microseconds" -> TimeUnit.MICROSECONDS;
            case "ms", "millis", "millisecond", "milliseconds" -> TimeUnit.MILLISECONDS;
            case "s", "sec", "secs", "second", "seconds" -> TimeUnit.SECONDS;
            case "m", "min", "mins", "minute", "minutes" -> TimeUnit.MINUTES;
            case "h", "hr", "hrs", "hour", "hours" -> TimeUnit.HOURS;
            case "d", "day", "days" -> TimeUnit.DAYS;
            default -> throw new DateTimeParseException("Unknown unit", unitName, 0);
        };
        return Duration.ofNanos(
                amount.multiply(BigDecimal.valueOf(unit.toNanos(1))).longValueExact());
    }
}
