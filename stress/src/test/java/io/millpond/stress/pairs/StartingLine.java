package io.millpond.stress.pairs;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/**
 * Brings two actors together for each sample. jcstress aligns them only once a stride, and actors that set up a pool
 * would drift too far apart to collide.
 */
final class StartingLine {
    private static final int SPINS_BEFORE_YIELD = 4096;
    private static final int LONGEST_DELAY_BITS = 13;

    private final AtomicInteger arrived = new AtomicInteger();

    /** Waits for the other actor, then for a random few nanoseconds to microseconds, to try every overlap. */
    void cross() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        int delay = random.nextInt(1 << random.nextInt(LONGEST_DELAY_BITS));
        arrived.incrementAndGet();
        spinUntil(() -> arrived.get() == 2);
        while (delay > 0 && arrived.get() == 2) {
            delay--;
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // On a crowded machine the other actor needs this core.
    static void spinUntil(BooleanSupplier condition) {
        for (long spins = 0; !condition.getAsBoolean(); spins++) {
            if (spins > SPINS_BEFORE_YIELD) {
                Thread.yield();
            }
        }
    }
}
