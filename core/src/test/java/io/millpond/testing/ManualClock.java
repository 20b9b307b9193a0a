package io.millpond.testing;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.agrona.concurrent.NanoClock;

/** A clock that moves only when told to. It wraps after 50 ms, so most tests that use it cross the wrap. */
public final class ManualClock implements NanoClock {
    private static final long START = Long.MAX_VALUE - 50_000_000;

    private final AtomicLong nanos = new AtomicLong(START);

    @Override
    public long nanoTime() {
        return nanos.get();
    }

    public void advance(Duration span) {
        nanos.addAndGet(span.toNanos());
    }

    public Duration elapsed() {
        return Duration.ofNanos(nanos.get() - START);
    }
}
