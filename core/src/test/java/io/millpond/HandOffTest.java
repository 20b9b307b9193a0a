package io.millpond;

import static io.millpond.testing.Rig.PATIENCE;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.testing.Borrower;
import io.millpond.testing.Hang;
import io.millpond.testing.Held;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import io.millpond.testing.Way;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.agrona.concurrent.IdleStrategy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A free resource can reach a waiter through the releaser, a newcomer, the housekeeper or the waiter itself. Each test
 * keeps all but one of them still, as any would hide the failure of another.
 */
class HandOffTest {
    private static final Duration FAIR_AFTER = ofMillis(100);

    @RegisterExtension
    final Rig rig = new Rig();

    private final Hang stall = rig.hang();

    private PoolConfig.Builder sized(int size) {
        return rig.time.config().maxSize(size).fairAfter(FAIR_AFTER);
    }

    private static IdleStrategy idlingBy(Runnable action) {
        return idlingBy(action, () -> {});
    }

    private static IdleStrategy idlingBy(Runnable action, Runnable onReset) {
        return new IdleStrategy() {
            @Override
            public void idle(int workCount) {
                idle();
            }

            @Override
            public void idle() {
                action.run();
            }

            @Override
            public void reset() {
                onReset.run();
            }
        };
    }

    /** A pool whose blocking callers stop once they are in line, like threads that get no processor. */
    private Borrower openStalling(Way way, int size) {
        return rig.open(way, sized(size).idleStrategy(idlingBy(stall::here)));
    }

    private static List<Held> takeAll(Borrower pool) {
        return Stream.generate(pool::tryAcquire).limit(pool.stats().maxSize()).toList();
    }

    private CompletableFuture<Held> queueStalled(Borrower pool, Duration timeout) {
        CompletableFuture<Held> waiter = pool.request(timeout);
        rig.await("the caller to stall", () -> stall.arrivals() > 0);
        return waiter;
    }

    private static <R> R withoutHousekeeper(CompletableFuture<R> future) throws Exception {
        return future.get(PATIENCE.toSeconds(), SECONDS);
    }

    @ParameterizedTest
    @EnumSource(names = {"LEASE", "TICKET", "KEYED"})
    void aReleaseWakesAParkedWaiter(Way way) throws Exception {
        Borrower pool = rig.open(way, sized(1));
        Held loan = pool.hold();
        CompletableFuture<Held> waiter = pool.queue(ofDays(1));

        loan.release();

        assertThat(rig.releaseLater(withoutHousekeeper(waiter)).resource).isSameAs(loan.resource);
    }

    @Test
    void aWaiterThatLostARaceAndSleptAgainIsStillWoken() throws Exception {
        AtomicReference<Thread> asleep = new AtomicReference<>();
        Borrower pool = rig.open(Way.LEASE, sized(1).idleStrategy(idlingBy(() -> {
            if (stall.arrivals() == 0) {
                stall.here();
            } else {
                asleep.set(Thread.currentThread());
                LockSupport.park();
            }
        })));
        Held first = takeAll(pool).get(0);
        CompletableFuture<Held> waiter = queueStalled(pool, ofDays(1));
        first.release();
        Held overtaker = pool.tryAcquire();
        stall.end();
        rig.await(
                "the waiter to sleep",
                () -> asleep.get() != null && asleep.get().getState() == Thread.State.WAITING);

        overtaker.release();

        assertThat(rig.releaseLater(withoutHousekeeper(waiter)).resource).isSameAs(first.resource);
    }

    @Test
    void aBlockingCallerStartsItsOwnCreate() throws Exception {
        Borrower pool =
                rig.open(Way.LEASE, rig.time.configWithWorkers().maxSize(1).minIdle(0));

        withoutHousekeeper(pool.request(ofDays(1))).release();

        assertThat(rig.backEnd.made()).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"LEASE", "TICKET", "KEYED"})
    void aRunningThreadOvertakesAStalledWaiterUntilFairAfterAndThenHandsOver(Way way) {
        Borrower pool = openStalling(way, 1);
        rig.time.jump(ofSeconds(1));
        Held loan = takeAll(pool).get(0);
        CompletableFuture<Held> waiter = queueStalled(pool, ofDays(1));

        rig.time.clock.advance(FAIR_AFTER.minusNanos(1));
        for (int round = 0; round < 3; round++) {
            loan.release();
            loan = pool.tryAcquire();
            assertThat(loan).isNotNull();
        }
        rig.time.clock.advance(Duration.ofNanos(1));
        loan.release();

        assertThat(pool.stats().waiting()).isZero();
        assertThat(pool.tryAcquire()).isNull();
        stall.end();
        rig.result(waiter).release();
    }

    @Test
    void aNewcomerServesAnOverdueWaiterAndTakesWhatIsLeft() {
        // Timing each loan turns off the fast path, which leaves the look at the line to the release.
        Borrower pool = rig.open(Way.LEASE, sized(2).holdTiming(true).idleStrategy(idlingBy(stall::here)));
        List<Held> loans = takeAll(pool);
        CompletableFuture<Held> waiter = queueStalled(pool, ofDays(1));
        loans.forEach(Held::release);
        rig.time.clock.advance(FAIR_AFTER);

        Held newcomers = pool.tryAcquire();

        assertThat(pool.stats().waiting()).isZero();
        newcomers.release();
        stall.end();
        rig.result(waiter).release();
    }

    @Test
    void theHousekeeperServesAStalledWaiterWithinAMillisecond() {
        Borrower pool = openStalling(Way.LEASE, 1);
        Held loan = pool.hold();
        CompletableFuture<Held> waiter = queueStalled(pool, ofDays(1));
        rig.time.pass(ofMillis(10));
        loan.release();

        rig.time.jump(ofMillis(1));

        assertThat(pool.stats().waiting()).isZero();
        stall.end();
        rig.result(waiter).release();
    }

    @Test
    void aWaiterThatWakesPastItsDeadlineStillTakesWhatIsFree() throws Exception {
        Borrower pool = openStalling(Way.LEASE, 1);
        Held loan = pool.hold();
        CompletableFuture<Held> waiter = queueStalled(pool, ofSeconds(1));
        loan.release();
        rig.time.clock.advance(ofSeconds(2));

        stall.end();

        assertThat(rig.releaseLater(withoutHousekeeper(waiter)).resource).isSameAs(loan.resource);
    }

    @Test
    void aFutureBehindAStalledWaiterThatFailsGetsItsResource() {
        RuntimeException failure = new IllegalStateException("the idle strategy failed");
        Borrower pool = rig.open(Way.LEASE, sized(1).idleStrategy(idlingBy(() -> {
            stall.here();
            throw failure;
        })));
        Held loan = pool.hold();
        CompletableFuture<Held> first = queueStalled(pool, ofDays(1));
        CompletableFuture<Lease<Resource>> second = pool.acquireAsync(ofDays(1));
        rig.time.clock.advance(FAIR_AFTER);
        loan.release();
        assertThat(pool.stats().waiting()).isEqualTo(1);

        stall.end();

        assertThat(rig.failure(first)).isSameAs(failure);
        rig.result(second).close();
    }

    @Test
    void aWaiterResetsItsIdleStrategyBeforeItIdles() {
        List<String> calls = new CopyOnWriteArrayList<>();
        Borrower pool = rig.open(Way.LEASE, sized(1).idleStrategy(idlingBy(stall::here, () -> calls.add("reset"))));
        Held loan = takeAll(pool).get(0);

        CompletableFuture<Held> waiter = queueStalled(pool, ofDays(1));

        assertThat(calls).containsExactly("reset");
        loan.release();
        stall.end();
        rig.result(waiter).release();
    }

    @Test
    void aParkedWaiterTimesOutByAnInjectedClock() {
        Borrower pool = rig.open(Way.LEASE, sized(1).leakThreshold(PoolConfig.NEVER));
        pool.hold();
        CompletableFuture<Held> waiter = pool.queue(ofDays(1));

        rig.time.jump(ofDays(1));

        assertThat(rig.failure(waiter)).isInstanceOf(PoolTimeoutException.class);
    }

    @Test
    void aReleaseFromTheCallbackOfACancelledFutureLosesNothing() {
        Borrower pool = rig.open(Way.ASYNC, sized(1));
        Held loan = pool.hold();
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync(ofDays(1));
        CompletableFuture<?> callback = waiter.whenComplete((lease, failure) -> loan.release());

        waiter.cancel(false);

        assertThat(callback).isDone();
        assertThat(pool.hold().resource).isSameAs(loan.resource);
    }
}
