package io.millpond;

import static io.millpond.PoolConfig.NEVER;
import static io.millpond.testing.Rig.PATIENCE;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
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
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A pool starts, grows and is managed within its maximum. */
class SizingTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void openMakesTheInitialResourcesInParallelUpToTheLimit() {
        Hang create = rig.hang();
        rig.backEnd.onCreate(resource -> create.here());
        PoolConfig.Builder config =
                PoolConfig.builder().initialSize(10).minIdle(2).maxConcurrentCreates(4);
        CompletableFuture<Pool<Resource>> opening = rig.spawn(() -> rig.open(config));
        rig.await("the creates", () -> create.arrivals() >= 4);
        assertThat(opening).isNotDone();
        assertThat(create.arrivals()).isEqualTo(4);

        create.end();

        assertThat(rig.result(opening).stats().idle()).isEqualTo(10);
    }

    @Test
    void openThrowsWithTheCauseIfNothingCanBeMade() {
        IOException refusal = rig.backEnd.goDown();

        assertThatThrownBy(() -> rig.open(rig.time.config().name("orders").minIdle(1_000)))
                .isInstanceOf(PoolUnavailableException.class)
                .hasMessageContaining("orders")
                .cause()
                .isSameAs(refusal);

        int attempts = rig.backEnd.attempts();
        rig.time.pass(ofMinutes(1));
        assertThat(rig.backEnd.attempts()).isEqualTo(attempts).isLessThan(100);
    }

    @Test
    void openSucceedsIfSomeCanBeMadeAndMakesTheRestLater() {
        rig.backEnd.onCreate(resource -> refuseUnless(resource.id == 3 || resource.id > 5));

        Pool<Resource> pool = rig.open(rig.time.config());

        rig.time.pass(ofSeconds(1));
        assertThat(pool.stats().idle()).isEqualTo(5);
    }

    @Test
    void aFixedPoolOpensWholeOrLeavesNothingBehind() {
        rig.backEnd.onCreate(resource -> refuseUnless(resource.id != 3));

        assertThatThrownBy(() -> Pool.open(rig.backEnd.plain(), PoolConfig.fixed(40)))
                .isInstanceOf(PoolUnavailableException.class)
                .hasCauseInstanceOf(IOException.class);

        assertThat(rig.backEnd.made()).isNotEmpty();
        assertThat(rig.backEnd.occupied()).isZero();
    }

    private static void refuseUnless(boolean accepted) throws IOException {
        if (!accepted) {
            throw new IOException("refused");
        }
    }

    @Test
    void anInterruptedOpenThrowsAndLeavesNothingBehind() {
        Hang create = rig.hang();
        rig.backEnd.onCreate(resource -> create.here());
        Thread opener = rig.start(() -> {
            assertThatThrownBy(() -> Pool.open(rig.backEnd.plain())).isInstanceOf(PoolUnavailableException.class);
            assertThat(Thread.interrupted()).isTrue();
        });
        rig.await("the creates", () -> create.arrivals() == 5);

        opener.interrupt();

        rig.awaitThreads();
        create.end();
        rig.await("the late results to go", () -> rig.backEnd.occupied() == 0);
    }

    @ParameterizedTest
    @EnumSource
    void aLazyPoolMakesNothingUntilItIsUsedAndThenKeepsItsSpares(Way way) {
        Borrower pool = rig.open(way, rig.time.config().initialSize(0).minIdle(3));
        rig.time.pass(ofMinutes(1));
        assertThat(rig.backEnd.attempts()).isZero();

        pool.hold(4);
        rig.time.pass(ofSeconds(2));

        assertThat(pool.stats().idle()).isEqualTo(3);
    }

    @ParameterizedTest
    @EnumSource(names = {"LEASE", "TICKET", "KEYED"})
    void missesOfTryAcquireStartGrowthWithoutOvershooting(Way way) {
        Borrower pool = rig.open(way, rig.time.config().minIdle(0));

        for (int miss = 0; miss < 100; miss++) {
            assertThat(pool.tryAcquire()).isNull();
        }

        rig.time.pass(ofSeconds(2));
        assertThat(pool.stats().idle()).isEqualTo(1);
    }

    @Test
    void aBurstOfWaitersIsCreatedForInParallel() {
        Borrower pool = rig.open(Way.ASYNC, rig.time.config().minIdle(0).maxSize(10));
        rig.time.delayWork(ofMillis(100));

        List<CompletableFuture<Held>> waiters =
                Stream.generate(() -> pool.request(PATIENCE)).limit(8).toList();

        rig.time.settle();
        assertThat(pool.stats().creating()).isEqualTo(8);
        rig.time.delayWork(Duration.ZERO);
        waiters.forEach(waiter -> rig.releaseLater(rig.result(waiter)));
        assertThat(pool.stats().created()).isEqualTo(8);
    }

    @Test
    void aLargePoolLendsEveryResourceExactlyOnce() {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(10_000).initialSize(10_000));
        for (int round = 0; round < 2; round++) {
            List<Held> loans = Stream.generate(() -> Held.of(pool.tryAcquire()))
                    .limit(10_000)
                    .toList();
            assertThat(pool.tryAcquire()).isNull();
            loans.forEach(Held::release);
        }
        assertThat(pool.stats().idle()).isEqualTo(10_000);
    }

    @Test
    void aMaximumOfAMillionCostsNothingUntilItIsUsed() throws Exception {
        PoolConfig config = rig.time.config().maxSize(1_000_000).build();

        assertThat(Jvm.bytesAllocatedBy(
                        () -> Pool.open(rig.backEnd.plain(), config).close()))
                .isLessThan(100_000);
    }

    @ParameterizedTest
    @EnumSource(names = {"LEASE", "TICKET", "ASYNC"})
    void growingServesThoseWhoWait(Way way) {
        Borrower pool = rig.open(way, rig.time.config().maxSize(1));
        pool.hold();
        CompletableFuture<Held> waiter = pool.queue(PATIENCE);

        pool.pool.resize(100, 300);

        rig.releaseLater(rig.result(waiter));
        rig.time.pass(ofSeconds(2));
        assertThat(pool.stats().idle()).isEqualTo(100);
    }

    @ParameterizedTest
    @EnumSource
    void shrinkingDestroysIdleResourcesNowAndLentOnesAsTheyReturn(Way way) throws Exception {
        Borrower pool = rig.open(way, rig.time.config().maxSize(6).minIdle(6));
        pool.hold(6).forEach(Held::release);
        List<Held> loans = List.of(pool.acquire(), pool.acquire(), pool.acquire(), pool.acquire());

        pool.pool.resize(1, 2);

        rig.time.settle();
        assertThat(rig.backEnd.living()).hasSize(4);
        loans.forEach(Held::release);
        rig.time.settle();
        assertThat(rig.backEnd.living()).hasSize(2);
        assertThat(pool.stats().destroyed(DestroyReason.RESIZED)).isEqualTo(4);
        pool.hold(2);
        assertThat(pool.tryAcquire()).isNull();
    }

    @ParameterizedTest
    @CsvSource({"0, 0, maxSize", "-1, 5, minIdle", "6, 5, minIdle", "0, 1000001, maxSize"})
    void aBadResizeIsRefusedByNameAndChangesNothing(int minIdle, int maxSize, String setting) {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(3));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool.resize(minIdle, maxSize))
                .withMessageContaining(setting);

        assertThat(pool.config().maxSize()).isEqualTo(pool.stats().maxSize()).isEqualTo(3);
    }

    @Test
    void aPoolCanBeResizedBelowItsInitialSize() {
        Pool<Resource> pool = rig.open(rig.time.config().initialSize(10));

        pool.resize(1, 2);

        assertThat(List.of(pool.config().minIdle(), pool.config().maxSize())).containsExactly(1, 2);
    }

    @ParameterizedTest
    @EnumSource
    void afterARefreshLoansFinishAndNothingOlderIsLentAgain(Way way) throws Exception {
        Borrower pool = rig.open(way, rig.time.config().maxSize(3));
        pool.acquire().release();
        Held loan = pool.acquire();

        pool.pool.refresh();

        assertThat(loan.get().isDestroyed()).isFalse();
        loan.release();
        assertThat(pool.hold(3)).allMatch(next -> next.resource.id > 3);
        assertThat(pool.stats().destroyed(DestroyReason.REFRESHED)).isEqualTo(3);
    }

    @ParameterizedTest
    @EnumSource
    void aRefreshAlsoRulesOutWhatIsStillBeingMade(Way way) {
        Borrower pool = rig.open(way, PoolConfig.builder().maxSize(1).minIdle(0));
        Hang create = rig.hang();
        rig.backEnd.onCreate(resource -> create.here());
        CompletableFuture<Held> waiter = pool.queue(PATIENCE);
        rig.await("the create", () -> create.arrivals() == 1);

        pool.pool.refresh();
        create.end();

        assertThat(rig.releaseLater(rig.result(waiter)).resource.id).isEqualTo(2);
    }

    @Test
    void aRefreshAlsoRulesOutWhatIsBeingChecked() {
        Pool<Resource> pool =
                rig.open(rig.backEnd.validating(), rig.time.config().maxSize(1));
        rig.time.pass(ofSeconds(1));
        rig.backEnd.onValidate(resource -> pool.refresh());

        assertThat(rig.hold(pool).resource.id).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource
    void whileSuspendedCallersWaitAndNothingIsMade(Way way) throws Exception {
        Borrower pool = rig.open(way, rig.time.config().maxSize(3));
        List<Held> loans = pool.hold(2);

        pool.pool.suspend();

        loans.get(0).release();
        loans.get(1).invalidate();
        assertThat(pool.tryAcquire()).isNull();
        CompletableFuture<Held> impatient = pool.queue(ofSeconds(1));
        CompletableFuture<Held> patient = pool.queue(NEVER);
        rig.time.pass(ofSeconds(2));
        assertThat(rig.failure(impatient))
                .isInstanceOf(PoolTimeoutException.class)
                .hasMessageContaining("suspended");
        assertThat(pool.stats().problem()).hasValue("suspended");
        assertThat(rig.backEnd.attempts()).isEqualTo(3);
        assertThat(patient).isNotDone();

        pool.pool.resume();

        rig.result(patient).release();
    }

    @ParameterizedTest
    @EnumSource
    void aPoolCanBeManagedUnderLoad(Way way) throws Exception {
        Borrower pool = rig.open(
                way,
                lifecycle -> lifecycle.validate(rig.backEnd::validate),
                PoolConfig.builder().maxSize(8).keepalive(ofMillis(2)).maxLifetime(ofMillis(50)));
        AtomicBoolean loaded = new AtomicBoolean(true);
        AtomicInteger madeBeforeRefresh = new AtomicInteger();
        for (int thread = 0; thread < 4; thread++) {
            rig.start(() -> {
                while (loaded.get()) {
                    int tooOld = madeBeforeRefresh.get();
                    Held loan = pool.acquire();
                    boolean fit = loan.resource.id > tooOld && !loan.resource.isDestroyed();
                    loan.release();
                    assertThat(fit).isTrue();
                }
            });
        }
        Random random = new Random(7);
        try {
            for (int round = 0; round < 15; round++) {
                pool.pool.resize(1, 1 + random.nextInt(8));
                int made = rig.backEnd.attempts();
                pool.pool.refresh();
                madeBeforeRefresh.set(made);
                pool.pool.suspend();
                pool.pool.resume();
                pool.acquire().invalidate();
            }
        } finally {
            loaded.set(false);
            pool.pool.resize(1, 8);
        }
    }

    @Test
    void noNewcomerOvertakesAWaiterAsThePoolResumes() throws Exception {
        Borrower pool = rig.open(Way.ASYNC, rig.time.config().maxSize(1).fairAfter(Duration.ZERO));
        Race.repeat(race -> {
            pool.acquire().release();
            pool.acquire().release();
            pool.pool.suspend();
            CompletableFuture<Held> waiter = pool.request(NEVER);

            race.between(() -> assertThat(pool.tryAcquire()).isNull(), pool.pool::resume);

            rig.result(waiter).release();
        });
    }
}
