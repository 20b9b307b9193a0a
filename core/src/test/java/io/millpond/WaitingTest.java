package io.millpond;

import static io.millpond.PoolConfig.NEVER;
import static io.millpond.testing.Rig.PATIENCE;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millpond.testing.Borrower;
import io.millpond.testing.Hang;
import io.millpond.testing.Held;
import io.millpond.testing.Jvm;
import io.millpond.testing.Race;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import io.millpond.testing.Way;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.agrona.concurrent.IdleStrategy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Waiters are served in order, within their limits and deadlines, and lose nothing when they leave. */
class WaitingTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private static PoolConfig.Builder sized(int size) {
        return PoolConfig.builder().maxSize(size);
    }

    @ParameterizedTest
    @EnumSource
    void aWaiterIsServedAfterTheCreateForAnEarlierCallerFails(Way way) {
        Borrower pool = rig.open(way, rig.time.configWithWorkers().maxSize(1).minIdle(0));
        Hang firstCreate = rig.hang();
        rig.backEnd.onCreate(resource -> {
            if (resource.id == 1) {
                firstCreate.here();
                throw new IOException("refused");
            }
        });
        CompletableFuture<Held> earlier = pool.queue(ofMillis(1));
        rig.await("the first create", () -> firstCreate.arrivals() == 1);
        CompletableFuture<Held> waiter = pool.queue(PATIENCE);
        rig.time.jump(ofMillis(1));
        assertThat(rig.failure(earlier)).isInstanceOf(PoolTimeoutException.class);

        firstCreate.end();
        rig.await("the failure", () -> pool.stats().createFailures() == 1);
        rig.time.pass(ofMillis(100));

        assertThat(rig.releaseLater(rig.result(waiter)).resource.id).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource
    void everyCallerIsServedThoughEachInvalidatesWhatItGets(Way way) {
        Borrower pool = rig.open(way, sized(5));
        List<Held> first = pool.hold(5);
        for (int caller = 0; caller < 10; caller++) {
            rig.start(() -> pool.acquire().invalidate());
        }
        rig.await("all to wait", () -> pool.stats().waiting() == 10);

        first.forEach(Held::invalidate);

        rig.awaitThreads();
        assertThat(pool.stats().acquired()).isEqualTo(15);
    }

    @ParameterizedTest
    @EnumSource
    void aWaiterIsServedWhileOthersBorrowInATightLoop(Way way) throws Exception {
        Borrower pool = rig.open(way, sized(1));
        AtomicBoolean looping = new AtomicBoolean(true);
        for (int thread = 0; thread < 2; thread++) {
            rig.start(() -> {
                while (looping.get()) {
                    Held loan = pool.tryAcquire();
                    if (loan != null) {
                        loan.release();
                    }
                }
            });
        }
        try {
            rig.await("the loops to run", () -> pool.stats().acquired() > 1_000);
            for (int turn = 0; turn < 10; turn++) {
                pool.acquire().release();
            }
        } finally {
            looping.set(false);
        }
        assertThat(pool.stats().timeouts()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void afterFairAfterANewcomerCannotOvertake(Way way) throws Exception {
        assertNoOvertaking(rig.open(way, rig.time.config().maxSize(1).fairAfter(ofMillis(7))), ofMillis(7));
    }

    @ParameterizedTest
    @EnumSource
    void aFairAfterOfZeroIsStrictlyFirstComeFirstServed(Way way) throws Exception {
        assertNoOvertaking(rig.open(way, rig.time.config().maxSize(1).fairAfter(Duration.ZERO)), Duration.ZERO);
    }

    private void assertNoOvertaking(Borrower pool, Duration waited) throws InterruptedException {
        for (int round = 0; round < 10; round++) {
            // The second loan takes the fast path, which must notice the waiter too.
            pool.acquire().release();
            Held loan = pool.acquire();
            CompletableFuture<Held> waiter = pool.queue(PATIENCE);
            rig.time.jump(waited);

            loan.release();

            assertThat(pool.tryAcquire()).isNull();
            rig.result(waiter).release();
        }
    }

    @Test
    void blockingAndAsyncWaitersAreServedInOneOrder() {
        Pool<Resource> pool = rig.open(sized(1));
        Held loan = rig.hold(pool);
        List<Integer> served = new CopyOnWriteArrayList<>();
        List<CompletableFuture<Boolean>> waiters = new ArrayList<>();
        for (int place = 0; place < 12; place++) {
            int own = place;
            waiters.add(
                    place % 3 == 0
                            ? pool.useAsync(PATIENCE, resource -> completedFuture(served.add(own)))
                            : rig.spawn(() -> pool.use(PATIENCE, resource -> served.add(own))));
            rig.await("the caller to wait", () -> pool.stats().waiting() == own + 1);
        }

        loan.release();

        waiters.forEach(rig::result);
        assertThat(served).hasSize(12).isSorted();
    }

    @ParameterizedTest
    @EnumSource
    void noWaiterSleepsBesideAFreeResource(Way way) throws Exception {
        Borrower pool = rig.open(way, sized(1).fairAfter(NEVER));
        Race.repeat(race -> {
            pool.acquire().release();
            Held loan = pool.acquire();
            race.between(loan::release, () -> pool.acquire().release());
        });
        assertThat(pool.stats().waits().max()).isLessThan(PATIENCE);
    }

    @ParameterizedTest
    @EnumSource(names = {"LEASE", "TICKET", "KEYED"})
    void aReleaseThatRacesAnInterruptLosesNeitherTheResourceNorTheInterrupt(Way way) throws Exception {
        Borrower pool = rig.open(way, sized(1));
        Race.repeat(race -> {
            Held loan = pool.acquire();
            CompletableFuture<Void> interruptSent = new CompletableFuture<>();
            Thread waiter = rig.start(() -> {
                try {
                    pool.acquire().release();
                    interruptSent.join();
                    assertThat(Thread.interrupted()).as("left set").isTrue();
                } catch (InterruptedException thrown) {
                    assertThat(Thread.interrupted()).as("cleared").isFalse();
                }
            });
            rig.await("the caller to wait", () -> pool.stats().waiting() == 1);

            race.between(loan::release, waiter::interrupt);

            interruptSent.complete(null);
            waiter.join();
            rig.await("the resource to be idle", () -> pool.stats().idle() == 1);
            assertThat(pool.stats().waiting()).isZero();
        });
    }

    @ParameterizedTest
    @EnumSource
    void aReleaseThatRacesADeadlineLeavesTheResourceWithTheWaiterOrThePool(Way way) throws Exception {
        Borrower pool = rig.open(way, rig.time.config().maxSize(1));
        Race.repeat(race -> {
            Held loan = pool.acquire();
            CompletableFuture<Held> waiter = pool.queue(ofMillis(10));

            race.between(loan::release, () -> rig.time.jump(ofMillis(10)));

            rig.await("the wait to end", waiter::isDone);
            if (waiter.isCompletedExceptionally()) {
                assertThat(rig.failure(waiter)).isInstanceOf(PoolTimeoutException.class);
            } else {
                waiter.join().release();
            }
            assertThat(pool.stats().idle()).isEqualTo(1);
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"LEASE", "TICKET", "KEYED"})
    void anInterruptedCallerGetsAFreeResourceButDoesNotWait(Way way) throws Exception {
        Borrower pool = rig.open(way, sized(1));
        Thread.currentThread().interrupt();

        rig.releaseLater(pool.acquire());

        assertThatThrownBy(pool::acquire).isInstanceOf(InterruptedException.class);
        assertThat(Thread.interrupted()).isFalse();
        assertThat(pool.stats().waiting()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void aWaiterLimitOfZeroStillLendsWhatIsIdle(Way way) throws Exception {
        Borrower pool = rig.open(way, sized(1).maxWaiters(0));

        rig.releaseLater(pool.acquire());

        assertThatThrownBy(pool::acquire).isInstanceOf(PoolOverloadedException.class);
    }

    @ParameterizedTest
    @EnumSource
    void aWaiterLimitOfZeroStillLendsWhatOnlyNeedsItsCheck(Way way) {
        Borrower pool = rig.open(
                way,
                lifecycle -> lifecycle.validate(rig.backEnd::validate),
                rig.time.config().maxSize(1).maxWaiters(0));
        rig.time.pass(ofSeconds(2));

        assertThat(pool.hold().resource.checks()).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource
    void ofAThousandCallersExactlyTheLimitWait(Way way) {
        Borrower pool = rig.open(way, sized(1).maxWaiters(10));
        Held loan = pool.hold();
        AtomicInteger callers = new AtomicInteger();
        AtomicInteger refused = new AtomicInteger();
        for (int thread = 0; thread < 14; thread++) {
            rig.start(() -> {
                while (callers.incrementAndGet() <= 1_000) {
                    try {
                        pool.acquire().release();
                    } catch (PoolOverloadedException overloaded) {
                        refused.incrementAndGet();
                    }
                }
            });
        }
        rig.await(
                "all to be refused or wait",
                () -> refused.get() >= 990 && pool.stats().waiting() >= 10);
        assertThat(pool.stats().waiting()).isEqualTo(10);

        loan.release();

        rig.awaitThreads();
        assertThat(pool.stats().refusals()).isEqualTo(990);
        assertThat(pool.stats().acquired()).isEqualTo(11);
    }

    @ParameterizedTest
    @EnumSource
    void theShortestTimeoutsLendWhatIsFreeAndOtherwiseThrow(Way way) throws Exception {
        Borrower pool = rig.open(way, sized(1));
        for (Duration timeout : List.of(Duration.ZERO, ofNanos(1))) {
            Held loan = pool.acquire(timeout);
            assertThatThrownBy(() -> pool.acquire(timeout)).isInstanceOf(PoolTimeoutException.class);
            loan.release();
        }
        assertThat(pool.stats().timeouts()).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource
    void aMissWithATimeoutOfZeroStartsGrowth(Way way) {
        Borrower pool = rig.open(way, sized(3).minIdle(0));

        assertThatThrownBy(() -> pool.acquire(Duration.ZERO)).isInstanceOf(PoolTimeoutException.class);

        rig.await("growth", () -> pool.stats().idle() == 1);
    }

    @ParameterizedTest
    @EnumSource
    void aNegativeTimeoutIsRefusedEvenWhenAResourceIsFree(Way way) {
        Borrower pool = rig.open(way, sized(1));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool.acquire(ofNanos(-1)))
                .withMessageContaining("timeout");
    }

    @ParameterizedTest
    @EnumSource
    void theLongestTimeoutsDoNotOverflow(Way way) {
        Borrower pool =
                rig.open(way, rig.time.config().maxSize(1).leakThreshold(NEVER).maxLifetime(NEVER));
        for (Duration timeout : List.of(NEVER, ofNanos(Long.MAX_VALUE), ofNanos(Long.MAX_VALUE - 1), ofDays(200_000))) {
            Held loan = pool.hold();
            rig.time.jump(ofSeconds(1));
            CompletableFuture<Held> waiter = pool.queue(timeout);
            rig.time.jump(ofDays(3_650));
            assertThat(pool.stats().waiting()).isEqualTo(1);

            loan.release();

            rig.result(waiter).release();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDeadlineFallsOnTimeAcrossTheClocksWrap(Way way) {
        Borrower pool = rig.open(way, rig.time.config().maxSize(1));
        pool.hold();
        CompletableFuture<Held> waiter = pool.queue(ofMillis(100));
        assertThat(rig.time.clock.nanoTime()).isPositive();

        rig.time.pass(ofMillis(99));
        assertThat(rig.time.clock.nanoTime()).isNegative();
        assertThat(pool.stats().waiting()).isEqualTo(1);
        rig.time.jump(ofMillis(1));

        assertThat(rig.failure(waiter)).isInstanceOf(PoolTimeoutException.class).hasMessageContaining("100 ms");
    }

    @Test
    void aWaiterParksRatherThanSpins() {
        Pool<Resource> pool = rig.open(sized(1));
        rig.hold(pool);
        Thread waiter =
                rig.start(() -> assertThatThrownBy(() -> pool.acquire(NEVER)).isInstanceOf(InterruptedException.class));
        rig.await("the caller to wait", () -> pool.stats().waiting() == 1);
        long before = Jvm.cpuNanos(waiter.getName()::equals);

        assertThatThrownBy(() -> pool.acquire(ofMillis(100))).isInstanceOf(PoolTimeoutException.class);

        assertThat(ofNanos(Jvm.cpuNanos(waiter.getName()::equals) - before)).isLessThan(ofMillis(25));
        waiter.interrupt();
        rig.awaitThreads();
    }

    @Test
    void aTimeoutNamesThePoolTheWaitAndTheCounts() {
        Pool<Resource> pool =
                rig.open(rig.time.config().name("orders").maxSize(2).acquireTimeout(ofMillis(250)));
        rig.hold(pool, 2);
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync();

        rig.time.jump(ofMillis(250));

        assertThat(rig.failure(waiter))
                .hasMessageContainingAll("orders", "250 ms", "total=2", "max=2", "active=2", "idle=0", "waiting=0")
                .hasNoCause();
    }

    @Test
    void everyCallWithoutATimeoutUsesAcquireTimeout() {
        Pool<Resource> pool = rig.open(sized(1).acquireTimeout(Duration.ZERO));
        rig.hold(pool);

        assertThatThrownBy(pool::acquire).isInstanceOf(PoolTimeoutException.class);
        assertThatThrownBy(pool.tickets()::acquire).isInstanceOf(PoolTimeoutException.class);
        assertThatThrownBy(() -> pool.use(resource -> 0)).isInstanceOf(PoolTimeoutException.class);
        assertThatThrownBy(() -> pool.reserve(1)).isInstanceOf(PoolTimeoutException.class);
        assertThat(pool.acquireAsync()).isCompletedExceptionally();
        assertThat(pool.useAsync(resource -> completedFuture(0))).isCompletedExceptionally();
        assertThat(pool.stats().waits().count()).isZero();
    }

    @Test
    void aCallerWaitsByTheIdleStrategyAndStillHeedsDeadlinesAndInterrupts() {
        AtomicInteger idles = new AtomicInteger();
        IdleStrategy counting = new IdleStrategy() {
            @Override
            public void idle(int workCount) {
                idle();
            }

            @Override
            public void idle() {
                idles.incrementAndGet();
                Thread.onSpinWait();
            }

            @Override
            public void reset() {}
        };
        Borrower pool = rig.open(Way.TICKET, sized(1).idleStrategy(counting));
        Held loan = pool.hold();
        CompletableFuture<Held> waiter = pool.request(PATIENCE);
        rig.await("the strategy to be used", () -> idles.get() > 10);

        assertThatThrownBy(() -> pool.acquire(ofMillis(5))).isInstanceOf(PoolTimeoutException.class);
        Thread.currentThread().interrupt();
        assertThatThrownBy(pool::acquire).isInstanceOf(InterruptedException.class);
        loan.release();

        assertThat(rig.releaseLater(rig.result(waiter)).resource).isSameAs(loan.resource);
    }

    @ParameterizedTest
    @EnumSource(names = {"ASYNC", "KEYED_ASYNC"})
    void aWaitThatEndsBeforeTheHousekeeperComesStillStartsGrowth(Way way) {
        Borrower pool = rig.open(way, rig.time.config().minIdle(0));
        CompletableFuture<Held> hasty = pool.request(ofNanos(1));

        rig.time.jump(ofNanos(1));

        rig.result(hasty.thenAccept(Held::release).exceptionally(timedOut -> null));
        assertThat(pool.stats().idle()).isEqualTo(1);
    }

    @Test
    void aBurstOfWaitersThatLeaveFromBehindOneThatStaysIsNotKept() {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(1));
        rig.hold(pool);
        CompletableFuture<Lease<Resource>> stays = pool.acquireAsync(ofSeconds(60));
        List<WeakReference<Object>> left = new ArrayList<>();
        for (int caller = 0; caller < 3_000; caller++) {
            CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync(ofSeconds(90));
            waiter.complete(null);
            left.add(new WeakReference<>(waiter));
        }

        rig.time.pass(ofMillis(100));

        rig.awaitCollection("the futures", left, 8);
        stays.cancel(false);
    }
}
