package io.millpond.testing;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Starts two steps at nearly the same moment, round after round. A slow machine runs fewer rounds. */
public final class Race {
    private static final int FEWEST_ROUNDS = 20;
    private static final int MOST_ROUNDS = 2_000;
    private static final long BUDGET_NANOS = 100_000_000;
    private static final long LONGEST_SPIN_NANOS = 200_000;

    private final ExecutorService rival = Executors.newSingleThreadExecutor();

    /** One round: it sets the scene, calls {@link Race#between}, and checks the outcome. */
    public interface Round {
        void run(Race race) throws Exception;
    }

    private Race() {}

    public static void repeat(Round round) throws Exception {
        Race race = new Race();
        long startedAt = System.nanoTime();
        try {
            for (int done = 0; done < MOST_ROUNDS; done++) {
                round.run(race);
                if (done >= FEWEST_ROUNDS && System.nanoTime() - startedAt > BUDGET_NANOS) {
                    return;
                }
            }
        } finally {
            race.rival.shutdown();
        }
    }

    /** Runs the first step on this thread and the second on another, and waits for both. */
    public void between(Rig.Step here, Rig.Step there) throws Exception {
        AtomicInteger ready = new AtomicInteger();
        Future<?> other = rival.submit(() -> {
            lineUp(ready);
            there.run();
            return null;
        });
        lineUp(ready);
        here.run();
        other.get();
    }

    private static void lineUp(AtomicInteger ready) {
        ready.incrementAndGet();
        long startedAt = System.nanoTime();
        while (ready.get() < 2 && System.nanoTime() - startedAt < LONGEST_SPIN_NANOS) {
            Thread.onSpinWait();
        }
        int spins = 1 << ThreadLocalRandom.current().nextInt(9);
        for (int spin = 0; spin < spins; spin++) {
            Thread.onSpinWait();
        }
    }
}
