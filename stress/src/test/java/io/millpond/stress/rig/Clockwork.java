package io.millpond.stress.rig;

import io.millpond.Housekeeper;
import io.millpond.PoolConfig;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** A clock and a housekeeper that move only when told to, for a pool that has no thread. */
public final class Clockwork {
    private static final int MOST_STEPS = 10_000;

    private final Housekeeper housekeeper = Housekeeper.manual();
    private final AtomicLong now = new AtomicLong();

    /** Returns settings in which nothing ages, and the hooks run on whichever thread dispatches them. */
    public PoolConfig.Builder settings() {
        return PoolConfig.builder()
                .name("rig")
                .housekeeper(housekeeper)
                .executor(Runnable::run)
                .clock(now::get)
                .validateAfterIdle(PoolConfig.NEVER)
                .keepalive(PoolConfig.NEVER)
                .idleTimeout(PoolConfig.NEVER)
                .maxLifetime(PoolConfig.NEVER)
                .leakThreshold(PoolConfig.NEVER);
    }

    public long now() {
        return now.get();
    }

    /** Moves the clock without running the housekeeper. */
    public void skip(Duration span) {
        now.addAndGet(span.toNanos());
    }

    /** Runs one housekeeping step, and returns whether it found work. */
    public boolean step() {
        return housekeeper.doWork() > 0;
    }

    /** Runs the housekeeper until it has nothing to do at the present time. */
    public void settle() {
        for (int steps = 0; step(); steps++) {
            if (steps == MOST_STEPS) {
                throw new IllegalStateException("The housekeeper never runs out of work");
            }
        }
    }

    /** Moves the clock, and lets the housekeeper catch up. */
    public void advance(Duration span) {
        skip(span);
        settle();
    }
}
