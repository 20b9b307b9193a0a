package io.millpond.testing;

import io.millpond.Housekeeper;
import io.millpond.PoolConfig;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Time, housekeeping and workers that move only when the test's thread moves them. */
public final class Simulation {
    private static final int MOST_STEPS_TO_SETTLE = 1_000_000;

    public final ManualClock clock = new ManualClock();
    public final Housekeeper housekeeper = Housekeeper.manual();

    private final Queue<Delayed> delayed = new ConcurrentLinkedQueue<>();
    private volatile Duration workTime = Duration.ZERO;

    private record Delayed(Duration dueAt, Runnable task) {}

    /** Settings for a pool with no thread at all: its jobs run inside {@link #settle}, or on whoever starts them. */
    public PoolConfig.Builder config() {
        return configWithWorkers().executor(this::execute);
    }

    /** Settings for a pool with this clock and housekeeper but real workers, whose hooks may block. */
    public PoolConfig.Builder configWithWorkers() {
        return PoolConfig.builder().clock(clock).housekeeper(housekeeper);
    }

    /** Makes each later job of a threadless pool wait this long before it runs. */
    public void delayWork(Duration span) {
        workTime = span;
    }

    /** Does all that is due at the present time. */
    public void settle() {
        for (int step = 0; housekeeper.doWork() + runDueJob() > 0; step++) {
            if (step == MOST_STEPS_TO_SETTLE) {
                throw new AssertionError("The housekeeper spins while the clock stands still");
            }
        }
    }

    /** Lets time pass in a hundred steps, as the housekeeper learns of time by sampling. */
    public void pass(Duration span) {
        pass(span, span.dividedBy(100), () -> {});
    }

    /** Lets time pass, and runs an action after each step. */
    public void pass(Duration span, Duration step, Runnable afterEachStep) {
        settle();
        for (long left = span.dividedBy(step); left > 0; left--) {
            jump(step);
            afterEachStep.run();
        }
    }

    /** Lets time pass in one step. */
    public void jump(Duration span) {
        clock.advance(span);
        settle();
    }

    private void execute(Runnable task) {
        if (workTime.isZero()) {
            task.run();
        } else {
            delayed.add(new Delayed(clock.elapsed().plus(workTime), task));
        }
    }

    private int runDueJob() {
        Delayed first = delayed.peek();
        if (first == null || (!workTime.isZero() && first.dueAt.compareTo(clock.elapsed()) > 0)) {
            return 0;
        }
        delayed.remove().task.run();
        return 1;
    }
}
