package io.millpond.bench.measure;

import java.util.List;
import java.util.Locale;

/** Something that a benchmark measures. */
public enum Figure {
    RATE("Rate", Unit.PER_SECOND),
    BYTES("Garbage per loan", Unit.BYTES),
    CPU("CPU per loan", Unit.NANOS),
    MEAN("Mean", Unit.NANOS),
    P50("p50", Unit.NANOS),
    P90("p90", Unit.NANOS),
    P99("p99", Unit.NANOS),
    P999("p99.9", Unit.NANOS),
    P9999("p99.99", Unit.NANOS),
    WORST("Worst", Unit.NANOS),
    FAIRNESS("Jain's index", Unit.INDEX),
    STARVED("Starved callers", Unit.COUNT),
    ADDED("Added to a task", Unit.NANOS),
    ALL_SERVED("All served after", Unit.NANOS),
    LIVE_HEAP("Live heap", Unit.BYTES),
    IDLE_CPU("Share of a core", Unit.PERCENT),
    THREADS("Threads", Unit.COUNT),
    FOOTPRINT("Heap per resource", Unit.BYTES);

    /** The points of a latency distribution, in order. */
    public static final List<Figure> PERCENTILES = List.of(P50, P90, P99, P999, P9999, WORST);

    private final String heading;
    private final Unit unit;

    Figure(String heading, Unit unit) {
        this.heading = heading;
        this.unit = unit;
    }

    /** Its name in JMH's results. */
    public String key() {
        return "pool." + name().toLowerCase(Locale.ROOT);
    }

    /** Its name in a table. */
    public String heading() {
        return heading;
    }

    /** What its values count. */
    public Unit unit() {
        return unit;
    }

    /** How many times better {@code ours} is than {@code theirs}. Below 1, it is worse. */
    public double advantage(double ours, double theirs) {
        return this == RATE || this == FAIRNESS ? ours / theirs : theirs / ours;
    }
}
