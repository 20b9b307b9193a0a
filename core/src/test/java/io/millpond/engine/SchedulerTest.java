package io.millpond.engine;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.testing.ManualClock;
import io.millpond.testing.Rig;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongUnaryOperator;
import org.agrona.concurrent.SystemNanoClock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SchedulerTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final Scheduler scheduler = new Scheduler();
    private final ManualClock clock = new ManualClock();
    private final AtomicInteger runs = new AtomicInteger();

    private Chore wake(Timeline timeline, LongUnaryOperator nextDue) {
        Chore chore = new Chore(timeline) {
            @Override
            long run(long now) {
                runs.incrementAndGet();
                return nextDue.applyAsLong(now);
            }
        };
        chore.wake();
        return chore;
    }

    private static void settle(Keeper keeper) {
        while (keeper.doWork() > 0) {
            Thread.onSpinWait();
        }
    }

    @Test
    void aClockHasOneTimelineUntilItsLastUserLeaves() {
        Timeline shared = scheduler.attach(clock);
        Timeline other = scheduler.attach(new ManualClock());
        assertThat(scheduler.attach(clock)).isSameAs(shared).isNotSameAs(other);

        scheduler.detach(other);
        scheduler.detach(shared);
        assertThat(scheduler.attach(clock)).isSameAs(shared);
        scheduler.detach(shared);
        assertThat(scheduler.isUnused()).isFalse();
        scheduler.detach(shared);

        assertThat(scheduler.isUnused()).isTrue();
        assertThat(scheduler.roleName()).isEqualTo("millpond-housekeeper");
    }

    @Test
    void aStepRunsAFewChoresAndSaysHowMany() {
        Timeline timeline = scheduler.attach(clock);
        for (int chore = 0; chore < 6; chore++) {
            wake(timeline, now -> now + Time.SECOND);
        }

        for (int second = 1; second <= 2; second++) {
            assertThat(List.of(scheduler.doWork(), scheduler.doWork(), scheduler.doWork()))
                    .containsExactly(4, 2, 0);
            assertThat(runs).hasValue(6 * second);
            clock.advance(ofSeconds(1));
        }
    }

    @Test
    void theHousekeeperParksUntilTheNextChoreOrTheNextLookAtAnInjectedClock() {
        assertThat(scheduler.nanosUntilDue()).isZero();
        long hour = 3600 * Time.SECOND;
        wake(scheduler.attach(SystemNanoClock.INSTANCE), now -> hour);
        assertThat(scheduler.nanosUntilDue()).isZero();

        scheduler.doWork();
        assertThat(scheduler.nanosUntilDue()).isBetween(hour / 2, hour);

        scheduler.attach(clock);
        assertThat(scheduler.nanosUntilDue()).isEqualTo(5 * Time.MILLISECOND);
    }

    @Test
    void anEarlierAppointmentReplacesALaterOneAndAnEqualOneChangesNothing() {
        Timeline timeline = scheduler.attach(clock);
        Chore chore = wake(timeline, now -> Time.NEVER);
        scheduler.doWork();
        timeline.schedule(chore, 2 * Time.SECOND);
        timeline.schedule(chore, Time.SECOND);
        timeline.schedule(chore, Time.SECOND);

        clock.advance(ofSeconds(1));
        assertThat(scheduler.doWork()).isEqualTo(1);
        assertThat(runs).hasValue(2);
        clock.advance(ofSeconds(1));
        scheduler.doWork();
        assertThat(runs).hasValue(2);
    }

    @Test
    void aPeriodicTaskGoesOnAfterARejectedTurnAndGivesUpItsClockOnceWhenStopped() {
        Keeper keeper = Keeper.manual();
        List<Runnable> offered = new ArrayList<>();
        Executor rejecting = task -> {
            offered.add(task);
            throw new RejectedExecutionException();
        };
        Timeline timeline = keeper.attach(clock);
        Periodic periodic = new Periodic(new Settings.Threads(keeper, rejecting, clock), Time.SECOND, () -> {});
        assertThat(keeper.doWork()).isEqualTo(1);
        for (int turn = 1; turn <= 2; turn++) {
            clock.advance(ofSeconds(1));
            settle(keeper);
            assertThat(offered).hasSize(turn);
        }

        periodic.stop();
        assertThat(timeline.users).isEqualTo(1);
        periodic.stop();
        clock.advance(ofSeconds(1));
        settle(keeper);

        assertThat(timeline.users).isEqualTo(1);
        assertThat(timeline.nextDueAt()).isEqualTo(Time.NEVER);
        assertThat(offered).hasSize(2);
    }

    @Test
    void aHousekeepersThreadParksWhenIdleAndEndsWithItsLastUser() {
        Keeper keeper = Keeper.onThreadFrom(Thread::new);
        assertThat(keeper.isManual()).isFalse();
        assertThat(keeper.roleName()).isEqualTo(Scheduler.ROLE);
        Timeline timeline = keeper.attach(SystemNanoClock.INSTANCE);
        Thread thread = timeline.scheduler.thread;
        try {
            rig.await(
                    "the thread to park",
                    () -> LockSupport.getBlocker(thread) == timeline.scheduler
                            && thread.getState() == Thread.State.TIMED_WAITING);
        } finally {
            keeper.detach(timeline);
        }

        rig.await("the thread to end", () -> !thread.isAlive());
    }
}
