package io.millpond;

import static io.millpond.PoolConfig.NEVER;
import static io.millpond.testing.Rig.PATIENCE;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millpond.testing.Borrower;
import io.millpond.testing.Hang;
import io.millpond.testing.Held;
import io.millpond.testing.Race;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import io.millpond.testing.Way;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A pool closes cleanly. */
class ShutdownTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private static PoolConfig.Builder sized(int size) {
        return PoolConfig.builder().maxSize(size);
    }

    @ParameterizedTest
    @EnumSource
    void shutdownFailsWaitersAtOnceAndEndsWhenTheLastLoanDoes(Way way) {
        Borrower pool = rig.open(way, sized(1).name("orders"));
        Held loan = pool.hold();
        CompletableFuture<Held> waiter = pool.queue(NEVER);

        CompletableFuture<Void> done = pool.pool.shutdown();

        assertThat(rig.failure(waiter)).isInstanceOf(PoolClosedException.class).hasMessageContaining("orders");
        assertThatThrownBy(pool::acquire).isInstanceOf(PoolClosedException.class);
        assertThatThrownBy(pool::tryAcquire).isInstanceOf(PoolClosedException.class);
        assertThat(done).isNotDone();
        assertThat(loan.get().isDestroyed()).isFalse();

        loan.release();

        rig.result(done);
        assertThat(rig.backEnd.occupied()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void closeWaitsForIdleResourcesButNotForLoans(Way way) {
        Borrower pool = rig.open(way, sized(5));
        Held loan = pool.hold();

        pool.pool.close();

        assertThat(rig.backEnd.occupied()).isEqualTo(1);
        assertThat(loan.get().isDestroyed()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void closeWithGraceWaitsForALoanToComeBack(Way way) {
        Borrower pool = rig.open(way, sized(2));
        Held loan = pool.hold();
        Thread closer = rig.start(() -> pool.pool.close(NEVER));
        rig.await("the idle one to go", () -> rig.backEnd.occupied() == 1);
        assertThat(closer.isAlive()).isTrue();
        assertThat(loan.get().isDestroyed()).isFalse();

        loan.release();

        rig.awaitThreads();
        assertThat(rig.backEnd.occupied()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void closeWithGraceThenEndsTheLoansThatRemain(Way way) {
        Borrower pool = rig.open(way, sized(2));
        Held loan = pool.hold();

        pool.pool.close(ofMillis(5));

        assertThat(rig.backEnd.occupied()).isZero();
        assertThatIllegalStateException().isThrownBy(loan::get);
        assertThat(pool.pool.shutdown()).isDone();
    }

    @ParameterizedTest
    @EnumSource
    void nothingOutlivesAShutdownThatRacesARelease(Way way) throws Exception {
        raceShutdownWith(way, Held::release);
    }

    @ParameterizedTest
    @EnumSource
    void nothingOutlivesAShutdownThatRacesAnInvalidate(Way way) throws Exception {
        raceShutdownWith(way, Held::invalidate);
    }

    private void raceShutdownWith(Way way, Consumer<Held> ending) throws Exception {
        Race.repeat(race -> {
            Borrower pool = rig.open(way, sized(1));
            pool.acquire().release();
            Held loan = pool.acquire();
            race.between(
                    () -> ending.accept(loan),
                    () -> assertThat(pool.pool.shutdown()).isNotCompletedExceptionally());
            assertNothingIsLeft(pool);
        });
    }

    @ParameterizedTest
    @EnumSource
    void nothingOutlivesAShutdownThatRacesACreate(Way way) throws Exception {
        Race.repeat(race -> {
            Borrower pool = rig.open(way, sized(2).initialSize(0));
            race.between(() -> assertThat(pool.pool.shutdown()).isNotCompletedExceptionally(), () -> {
                try {
                    pool.acquire().release();
                } catch (PoolClosedException closed) {
                    assertThat(pool.stats().closed()).isTrue();
                }
            });
            assertNothingIsLeft(pool);
        });
    }

    @ParameterizedTest
    @EnumSource
    void aResourceIsDestroyedOnceWhenAForcedCloseRacesItsRelease(Way way) throws Exception {
        Race.repeat(race -> {
            Borrower pool = rig.open(way, sized(1));
            pool.acquire().release();
            Held loan = pool.acquire();
            race.between(loan::release, () -> pool.pool.close(Duration.ZERO));
            assertNothingIsLeft(pool);
        });
    }

    private void assertNothingIsLeft(Borrower pool) {
        rig.result(pool.pool.shutdown());
        assertThat(rig.backEnd.occupied()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void whatACreateInFlightMakesIsDestroyedAndNothingIsMadeAfterwards(Way way) {
        Borrower pool = rig.open(way, sized(3).minIdle(0));
        Hang create = rig.hang();
        rig.backEnd.onCreate(resource -> create.here());
        CompletableFuture<Held> waiter = pool.queue(NEVER);
        rig.await("the create", () -> create.arrivals() > 0);

        CompletableFuture<Void> done = pool.pool.shutdown();
        assertThat(rig.failure(waiter)).isInstanceOf(PoolClosedException.class);
        assertThat(done).isNotDone();
        create.end();

        rig.result(done);
        assertThat(rig.backEnd.made()).isNotEmpty().allMatch(Resource::isDestroyed);
    }

    @ParameterizedTest
    @EnumSource
    void aClosedPoolCanBeClosedAndManagedAgainToNoEffect(Way way) {
        ManagedPool pool = rig.open(way, rig.time.config().maxSize(2)).pool;
        pool.close();

        pool.close();
        pool.close(ofSeconds(1));
        pool.resize(4, 8);
        pool.refresh();
        pool.suspend();
        pool.resume();
        rig.time.pass(ofMinutes(1));

        assertThat(pool.shutdown()).isDone();
        assertThat(pool.stats().problem()).hasValue("closed");
        assertThat(rig.backEnd.attempts()).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource
    void closeReturnsWhenCalledFromACompletion(Way way) {
        Borrower pool = rig.open(way, sized(1).callTimeout(NEVER));
        Held loan = pool.hold();
        CompletableFuture<Void> closed = pool.acquireAsync(PATIENCE).thenAccept(lease -> {
            lease.close();
            pool.pool.close();
        });

        loan.release();

        rig.result(closed);
        assertNothingIsLeft(pool);
    }

    @ParameterizedTest
    @ValueSource(strings = {"create", "validate", "reset", "destroy", "listener"})
    void closeReturnsWhenCalledFromAHook(String hook) {
        for (Way way : List.of(Way.ASYNC, Way.KEYED_ASYNC)) {
            AtomicReference<ManagedPool> target = new AtomicReference<>();
            CompletableFuture<Void> closed = new CompletableFuture<>();
            Consumer<String> closeIn = place -> {
                ManagedPool victim = place.equals(hook) ? target.getAndSet(null) : null;
                if (victim != null) {
                    victim.close();
                    closed.complete(null);
                }
            };
            rig.backEnd.onCreate(resource -> closeIn.accept("create"));
            rig.backEnd.onValidate(resource -> closeIn.accept("validate"));
            rig.backEnd.onReset(resource -> closeIn.accept("reset"));
            rig.backEnd.onDestroy(resource -> closeIn.accept("destroy"));
            PoolListener listener = new PoolListener() {
                @Override
                public void onDestroyed(String pool, DestroyReason reason) {
                    closeIn.accept("listener");
                }
            };
            Borrower pool = rig.open(
                    way,
                    lifecycle -> lifecycle.validate(rig.backEnd::validate).reset(rig.backEnd::reset),
                    sized(2).callTimeout(NEVER).keepalive(ofMillis(5)).listener(listener));
            List<Held> loans = pool.hold(2);
            target.set(pool.pool);

            loans.get(0).invalidate();
            loans.get(1).release();

            rig.result(closed);
            assertNothingIsLeft(pool);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"LEASE", "KEYED"})
    void closeGivesUpOnAHungDestroyAfterCallTimeout(Way way) {
        Borrower pool = rig.open(way, rig.time.configWithWorkers().maxSize(1));
        Hang destroy = rig.hang();
        rig.backEnd.onDestroy(resource -> destroy.here());
        Thread closer = rig.start(pool.pool::close);
        rig.await("the destroy", () -> destroy.arrivals() == 1);
        assertThat(closer.isAlive()).isTrue();

        rig.time.jump(ofSeconds(30));

        rig.awaitThreads();
        rig.result(pool.pool.shutdown());
        assertThat(destroy.arrivals()).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"LEASE", "KEYED"})
    void anInterruptEndsTheGraceEarlyAndStaysSet(Way way) {
        Borrower pool = rig.open(way, sized(1));
        Held loan = pool.hold();
        Thread.currentThread().interrupt();

        pool.pool.close(NEVER);

        assertThat(Thread.interrupted()).isTrue();
        rig.await("the destroy", loan.resource::isDestroyed);
    }

    @ParameterizedTest
    @EnumSource(names = {"LEASE", "KEYED"})
    void completingTheShutdownFutureFromOutsideMisleadsNoOneElse(Way way) {
        Borrower pool = rig.open(way, sized(1));
        pool.hold();

        pool.pool.shutdown().complete(null);

        assertThat(pool.pool.shutdown()).isNotDone();
    }

    @ParameterizedTest
    @EnumSource(names = {"LEASE", "KEYED"})
    void aSuspendedPoolClosesToo(Way way) {
        Borrower pool = rig.open(way, sized(2));
        pool.pool.suspend();
        CompletableFuture<Held> waiter = pool.queue(NEVER);

        pool.pool.close();

        assertThat(rig.failure(waiter)).isInstanceOf(PoolClosedException.class);
        assertThat(rig.backEnd.occupied()).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"LEASE", "KEYED"})
    void aNegativeGraceIsRefusedAndClosesNothing(Way way) {
        Borrower pool = rig.open(way, sized(1));

        assertThatIllegalArgumentException().isThrownBy(() -> pool.pool.close(ofSeconds(-1)));

        assertThat(pool.stats().closed()).isFalse();
    }

    @Test
    void shutdownNeedsNoHousekeeperToDestroyWhatIsIdle() {
        Pool<Resource> pool = rig.open(rig.time.config());

        CompletableFuture<Void> done = pool.shutdown();

        assertThat(rig.backEnd.living()).isEmpty();
        rig.result(done);
    }

    @Test
    void closeDoesNotLingerWhenOnlyLoansAndLanesAreLeft() throws Exception {
        AtomicInteger clockReads = new AtomicInteger();
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(2).clock(() -> {
            clockReads.incrementAndGet();
            return rig.time.clock.nanoTime();
        }));
        rig.hold(pool);
        try (Lane<Resource> lane = pool.reserve(1)) {
            clockReads.set(0);

            pool.close();

            assertThat(clockReads).as("each turn of a wait reads the clock").hasValueLessThan(50);
        }
    }

    @Test
    void theGraceCountsFromTheCallHoweverOldThePoolIs() {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(1).leakThreshold(NEVER));
        Held loan = rig.hold(pool);
        rig.time.jump(Duration.ofHours(1));
        Thread closer = rig.start(() -> pool.close(Duration.ofMinutes(10)));
        rig.await("the close to wait", () -> !closer.isAlive() || closer.getState() == Thread.State.TIMED_WAITING);
        assertThat(loan.get().isDestroyed()).isFalse();

        rig.time.jump(Duration.ofMinutes(10));

        rig.await("the loan to be ended", loan.resource::isDestroyed);
    }

    @Test
    void closeWithGraceAlsoEndsALoanThatBeginsAfterTheGrace() {
        List<Runnable> heldJobs = new ArrayList<>();
        AtomicReference<Executor> executor = new AtomicReference<>(Runnable::run);
        Pool<Resource> pool = rig.open(
                rig.time.config().maxSize(2).executor(job -> executor.get().execute(job)));
        rig.hold(pool);
        Held handedOn = rig.hold(pool);
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync();
        executor.set(heldJobs::add);
        handedOn.release();
        rig.await("the hand-over", () -> heldJobs.size() == 1);
        executor.set(Runnable::run);
        // The first destroy shows that the grace is over.
        rig.backEnd.onDestroy(resource -> {
            rig.backEnd.heal();
            heldJobs.forEach(Runnable::run);
        });

        pool.close(Duration.ZERO);

        assertThat(waiter).isDone();
        assertThat(rig.backEnd.living()).isEmpty();
    }
}
