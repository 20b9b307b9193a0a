package io.millpond.engine;

import java.util.Arrays;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;

/** Durations, counted by power of ten from 10 microseconds to 10 seconds. */
public final class Timing {
    public static final int BUCKETS = 8;

    private static final long FIRST_BOUND = 10 * Time.MICROSECOND;

    private final LongAdder[] counts = new LongAdder[BUCKETS];

    /** Not a long, which ten thousand waiters would overflow within two weeks. */
    private final DoubleAdder totalNanos = new DoubleAdder();

    private final LongAccumulator longest = new LongAccumulator(Math::max, 0);

    Timing() {
        Arrays.setAll(counts, bucket -> new LongAdder());
    }

    /** The longest duration that a bucket counts. */
    public static long boundOf(int bucket) {
        return bucket == BUCKETS - 1 ? Time.NEVER : FIRST_BOUND * (long) Math.pow(10, bucket);
    }

    void record(long nanos) {
        int bucket = 0;
        for (long bound = FIRST_BOUND; nanos > bound && bucket < BUCKETS - 1; bound *= 10) {
            bucket++;
        }
        counts[bucket].increment();
        totalNanos.add((double) nanos);
        longest.accumulate(nanos);
    }

    Sample sample() {
        long[] sums = Arrays.stream(counts).mapToLong(LongAdder::sum).toArray();
        return new Sample(sums, totalNanos.sum(), longest.get());
    }

    /** A snapshot. */
    public static final class Sample {
        static final Sample EMPTY = new Sample(new long[BUCKETS], 0, 0);

        private final long[] counts;
        private final double totalNanos;
        private final long longest;

        private Sample(long[] counts, double totalNanos, long longest) {
            this.counts = counts;
            this.totalNanos = totalNanos;
            this.longest = longest;
        }

        public long countUpTo(int bucket) {
            return Arrays.stream(counts, 0, bucket + 1).sum();
        }

        public double totalNanos() {
            return totalNanos;
        }

        public long longest() {
            return longest;
        }

        Sample plus(Sample other) {
            long[] sums = new long[BUCKETS];
            Arrays.setAll(sums, bucket -> counts[bucket] + other.counts[bucket]);
            return new Sample(sums, totalNanos + other.totalNanos, Math.max(longest, other.longest));
        }
    }
}
