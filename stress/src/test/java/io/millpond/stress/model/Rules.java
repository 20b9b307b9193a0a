package io.millpond.stress.model;

import io.millpond.PoolConfig;
import java.time.Duration;
import java.util.SplittableRandom;

/** The settings of one sequence. Times are in milliseconds. */
record Rules(
        int maxSize,
        int minIdle,
        int initialSize,
        int maxWaiters,
        long fairAfter,
        long validateAfterIdle,
        long keepalive,
        long idleTimeout,
        long maxLifetime,
        long leakThreshold,
        boolean reclaimLeaks,
        boolean validateOnRelease,
        boolean resets,
        boolean failFast,
        boolean tracked) {

    /** Later than any sequence ends, and safe to add to. */
    static final long NEVER = Integer.MAX_VALUE;

    /** The clock moves by this much at a time. It is longer than the back-off. */
    static final long TICK = 25;

    static Rules drawn(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int maxSize = 1 + random.nextInt(5);
        long leakThreshold = oneOf(random, NEVER, 600);
        return new Rules(
                maxSize,
                random.nextInt(maxSize + 1),
                random.nextInt(maxSize + 1),
                (int) oneOf(random, PoolConfig.UNLIMITED, PoolConfig.UNLIMITED, 0, 2),
                oneOf(random, 0, 1, 50),
                oneOf(random, NEVER, 200, 200, 0),
                oneOf(random, NEVER, 400),
                oneOf(random, NEVER, 800),
                oneOf(random, NEVER, 1600),
                leakThreshold,
                leakThreshold != NEVER && random.nextBoolean(),
                random.nextInt(4) == 0,
                random.nextInt(4) == 0,
                random.nextInt(4) == 0,
                random.nextInt(8) == 0);
    }

    PoolConfig.Builder applyTo(PoolConfig.Builder settings) {
        return settings.maxSize(maxSize)
                .minIdle(minIdle)
                .initialSize(initialSize)
                .maxWaiters(maxWaiters)
                .acquireTimeout(span(2 * TICK))
                .minBackoff(span(10))
                .maxBackoff(span(10))
                .fairAfter(span(fairAfter))
                .validateAfterIdle(span(validateAfterIdle))
                .keepalive(span(keepalive))
                .idleTimeout(span(idleTimeout))
                .maxLifetime(span(maxLifetime))
                .leakThreshold(span(leakThreshold))
                .reclaimLeaks(reclaimLeaks)
                .validateOnRelease(validateOnRelease)
                .failFast(failFast)
                .leakTracing(tracked)
                .holdTiming(tracked);
    }

    /** The pool samples rather than times, so it may act on a limit this late. */
    static long withSlack(long limit) {
        return limit + limit / 2 + 2 * TICK;
    }

    static Duration span(long millis) {
        return millis == NEVER ? PoolConfig.NEVER : Duration.ofMillis(millis);
    }

    private static long oneOf(SplittableRandom random, long... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
