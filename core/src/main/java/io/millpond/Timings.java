package io.millpond;

import io.millpond.engine.Timing;
import java.time.Duration;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;

/** How long waits or loans have taken since the pool opened. Immutable. */
public final class Timings {
    private final Timing.Sample sample;

    Timings(Timing.Sample sample) {
        this.sample = sample;
    }

    /** Returns how many were timed. */
    public long count() {
        return sample.countUpTo(Timing.BUCKETS - 1);
    }

    /** Returns their sum. */
    public Duration total() {
        double nanos = sample.totalNanos();
        return Duration.ofSeconds((long) (nanos / 1e9), (long) (nanos % 1e9));
    }

    /** Returns their mean, or zero if there were none. */
    public Duration mean() {
        return total().dividedBy(Math.max(1, count()));
    }

    /** Returns the longest. */
    public Duration max() {
        return Duration.ofNanos(sample.longest());
    }

    /** Returns how many took at most each power of ten from 10 microseconds to 10 seconds. */
    public SortedMap<Duration, Long> histogram() {
        SortedMap<Duration, Long> histogram = new TreeMap<>();
        for (int bucket = 0; bucket < Timing.BUCKETS - 1; bucket++) {
            histogram.put(Duration.ofNanos(Timing.boundOf(bucket)), sample.countUpTo(bucket));
        }
        return Collections.unmodifiableSortedMap(histogram);
    }

    @Override
    public String toString() {
        return "count=" + count() + " mean=" + mean() + " max=" + max();
    }
}
