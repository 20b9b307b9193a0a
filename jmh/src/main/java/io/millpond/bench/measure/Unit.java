package io.millpond.bench.measure;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** What a number counts, and how to write it for a reader. */
public enum Unit {
    PER_SECOND("ops/s"),
    NANOS("ns"),
    BYTES("B"),
    PERCENT("%"),
    INDEX("index"),
    COUNT("#");

    private static final MathContext THREE_DIGITS = new MathContext(3);

    private final String symbol;

    Unit(String symbol) {
        this.symbol = symbol;
    }

    String symbol() {
        return symbol;
    }

    /** Writes a value to three significant digits at most. */
    public String format(double value) {
        return switch (this) {
            case PER_SECOND -> scaled(value, "/s", "k/s", "M/s", "G/s");
            case NANOS -> scaled(toTenths(value), "ns", "µs", "ms", "s");
            case BYTES -> scaled(toTenths(value), "B", "kB", "MB", "GB");
            case PERCENT -> String.format(Locale.ROOT, "%.2f%%", value);
            case INDEX -> String.format(Locale.ROOT, "%.3f", value);
            case COUNT -> String.format(Locale.ROOT, "%,.0f", value);
        };
    }

    private static double toTenths(double value) {
        return Math.round(value * 10) / 10.0;
    }

    private static String scaled(double value, String... suffixes) {
        BigDecimal rounded = new BigDecimal(value, THREE_DIGITS);
        int step = 0;
        while (step < suffixes.length - 1 && rounded.doubleValue() >= 1000) {
            rounded = rounded.movePointLeft(3);
            step++;
        }
        return rounded.stripTrailingZeros().toPlainString() + " " + suffixes[step];
    }
}
