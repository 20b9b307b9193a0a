package io.millpond.engine;

import java.util.concurrent.ThreadLocalRandom;

/** The pause between creates while they fail: doubling, and jittered so that many pools do not retry in step. */
final class Backoff {
    private final long shortest;
    private final long longest;
    private long ceiling;
    private long retryAt;

    Backoff(Settings.Creation creation) {
        shortest = creation.minBackoff();
        longest = creation.maxBackoff();
    }

    long retryAt() {
        return retryAt;
    }

    void lengthen(long now) {
        ceiling = ceiling == 0 ? shortest : Math.min(longest, Time.after(ceiling, ceiling));
        long pause = ceiling - ThreadLocalRandom.current().nextLong(ceiling / 2 + 1);
        retryAt = Time.after(now, Math.max(shortest, pause));
    }

    void reset() {
        ceiling = 0;
        retryAt = 0;
    }
}
