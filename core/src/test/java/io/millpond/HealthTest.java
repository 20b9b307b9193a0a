package io.millpond;

import static io.millpond.PoolConfig.NEVER;
import static io.millpond.testing.Rig.PATIENCE;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millpond.testing.Borrower;
import io.millpond.testing.Held;
import io.millpond.testing.Race;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import io.millpond.testing.Way;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Dead resources are found and replaced before they are lent. */
class HealthTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private Borrower open(Way way, PoolConfig.Builder config) {
        return rig.open(way, lifecycle -> lifecycle.validate(rig.backEnd::validate), config);
    }

    private PoolConfig.Builder sized(int size) {
        return rig.time.config().maxSize(size);
    }

    @ParameterizedTest
    @EnumSource
    void aResourceInSteadyUseIsNeverChecked(Way way) {
        Borrower pool = open(way, sized(1));

        rig.time.pass(
                ofSeconds(40),
                ofMillis(100),
                () -> pool.acquireAsync(PATIENCE).join().close());

        assertThat(pool.hold().resource.checks()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void aResourceIdleForValidateAfterIdleIsCheckedBeforeItIsLent(Way way) throws Exception {
        Borrower pool = open(way, sized(1));
        Random random = new Random(3);
        for (int round = 0; round < 10; round++) {
            Held loan = pool.hold();
            rig.time.pass(ofMillis(random.nextInt(2_000)), ofMillis(1), () -> {});
            int checks = loan.resource.checks();
            loan.release();

            rig.time.pass(ofMillis(500));

            pool.hold().release();
            assertThat(loan.resource.checks()).isEqualTo(checks + 1);
        }
    }

    @Test
    void aResourceThatKeepaliveJustCheckedGoesStaleAgain() {
        Borrower pool = open(Way.ASYNC, sized(1).keepalive(ofSeconds(10)));
        Resource resource = rig.backEnd.made().get(0);
        while (resource.checks() == 0) {
            rig.time.jump(ofMillis(10));
        }
        rig.time.pass(ofMillis(500));

        assertThat(pool.hold().resource.checks()).isEqualTo(2);
    }

    @Test
    void aResourceThatTryAcquireLentUncheckedIsCheckedAfterItsNextIdleness() {
        Borrower pool = open(Way.ASYNC, sized(1));
        rig.time.pass(ofSeconds(5));
        pool.tryAcquire().release();

        rig.time.pass(ofMillis(500));

        assertThat(pool.hold().resource.checks()).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource
    void aCallerGetsPastAnyNumberOfDeadResources(Way way) {
        Borrower pool = open(way, sized(300).minIdle(300));
        rig.time.pass(ofSeconds(1));
        rig.backEnd.living().forEach(Resource::breakDown);

        assertThat(pool.hold().resource.isBroken()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void callsThatMayNotWaitNeverValidate(Way way) throws Exception {
        for (Duration afterIdle : List.of(ofMillis(500), Duration.ZERO)) {
            Borrower pool = open(way, sized(2).validateAfterIdle(afterIdle));
            rig.time.pass(ofSeconds(2));

            assertThat(rig.releaseLater(pool.tryAcquire()).resource.checks()).isZero();
            assertThat(rig.releaseLater(pool.acquire(Duration.ZERO)).resource.checks())
                    .isZero();
            pool.pool.close(Duration.ZERO);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aValidateAfterIdleOfZeroChecksEveryLoan(Way way) {
        Borrower pool = open(way, sized(1).validateAfterIdle(Duration.ZERO));
        Held loan = pool.hold();
        for (int loans = 1; loans < 5; loans++) {
            assertThat(loan.resource.checks()).isEqualTo(loans);
            CompletableFuture<Held> waiter = loans % 2 == 0 ? pool.queue(PATIENCE) : null;
            loan.release();
            loan = waiter == null ? pool.hold() : rig.result(waiter);
        }
        loan.resource.breakDown();
        loan.release();

        assertThat(pool.hold().resource.id).isEqualTo(2);
    }

    @Test
    void aRefreshDuringACallersCheckRulesTheResourceOut() throws Exception {
        Pool<Resource> pool = rig.open(rig.backEnd.validating(), sized(1).validateAfterIdle(Duration.ZERO));
        Resource old = rig.backEnd.living().get(0);
        rig.backEnd.onValidate(resource -> {
            if (resource == old) {
                pool.refresh();
            }
        });

        try (Lease<Resource> lease = rig.result(rig.spawn(() -> pool.acquire(PATIENCE)))) {
            assertThat(lease.get()).isNotSameAs(old);
        }
    }

    @Test
    void aSuspensionDuringACallersCheckMakesItWait() {
        Pool<Resource> pool = rig.open(rig.backEnd.validating(), sized(1).validateAfterIdle(Duration.ZERO));
        rig.backEnd.onValidate(resource -> pool.suspend());
        CompletableFuture<Lease<Resource>> caller = rig.spawn(() -> pool.acquire(PATIENCE));

        rig.await("the caller to wait", () -> pool.stats().waiting() == 1);

        rig.backEnd.heal();
        pool.resume();
        rig.result(caller).close();
    }

    @Test
    void checksOnTheCallersThreadStopAtItsDeadline() {
        Borrower pool = open(Way.LEASE, sized(20).minIdle(20).validateAfterIdle(Duration.ZERO));
        rig.backEnd.living().forEach(Resource::breakDown);
        rig.backEnd.onValidate(resource -> rig.time.clock.advance(ofMillis(40)));

        assertThatThrownBy(() -> pool.acquire(ofMillis(100))).isInstanceOf(PoolTimeoutException.class);

        assertThat(rig.backEnd.made().stream().mapToInt(Resource::checks).sum()).isEqualTo(3);
    }

    @Test
    void newResourcesThatAlwaysFailTheirCheckDoNotMakeThePoolSpin() {
        Borrower pool = open(Way.ASYNC, sized(1).validateAfterIdle(Duration.ZERO));
        rig.backEnd.onValidate(Resource::breakDown);
        rig.time.delayWork(ofMillis(1));
        CompletableFuture<Held> waiter = pool.request(ofSeconds(5));

        rig.time.pass(ofMillis(5_010), ofMillis(1), () -> {});

        assertThat(rig.failure(waiter))
                .isInstanceOf(PoolTimeoutException.class)
                .cause()
                .hasMessageContaining("check");
        assertThat(pool.stats().healthy()).isFalse();
        assertThat(rig.backEnd.attempts()).isLessThan(50);
    }

    @ParameterizedTest
    @EnumSource
    void validateOnReleaseChecksOnTheWayBack(Way way) {
        Borrower pool = open(way, sized(1).validateOnRelease(true));
        pool.hold().release();
        Held loan = pool.hold();
        assertThat(loan.resource.checks()).isEqualTo(1);
        loan.resource.breakDown();

        loan.release();

        assertThat(pool.hold().resource.id).isEqualTo(2);
        assertThat(pool.stats().destroyed(DestroyReason.FAILED_CHECK)).isEqualTo(1);
    }

    @Test
    void keepaliveChecksIdleResourcesAndReplacesTheDead() {
        Borrower pool = open(Way.LEASE, sized(4));
        Held loan = pool.hold();
        List<Resource> idle = rig.backEnd.living().stream()
                .filter(resource -> resource != loan.resource)
                .toList();
        idle.get(0).breakDown();

        rig.time.pass(ofSeconds(29));
        assertThat(idle).allMatch(resource -> resource.checks() == 0);
        rig.time.pass(ofSeconds(70));

        assertThat(idle).extracting(Resource::checks).containsExactly(1, 3, 3);
        assertThat(loan.resource.checks()).isZero();
        assertThat(rig.backEnd.living()).hasSize(4).doesNotContain(idle.get(0));
        assertThat(pool.stats().acquired()).isEqualTo(1);
    }

    @Test
    void keepaliveLeavesMostResourcesFreeForCallersThatCannotWait() {
        Borrower pool = open(Way.LEASE, sized(8).minIdle(8));
        rig.time.delayWork(ofMillis(20));
        rig.time.pass(ofSeconds(30));

        rig.time.pass(ofSeconds(2), ofMillis(10), () -> pool.tryAcquire().release());

        assertThat(rig.backEnd.made())
                .filteredOn(resource -> resource.checks() == 1)
                .hasSizeGreaterThanOrEqualTo(6);
    }

    @Test
    void neverTurnsTheChecksOff() {
        Borrower pool = open(Way.LEASE, sized(1).keepalive(NEVER).validateAfterIdle(NEVER));

        rig.time.pass(ofMinutes(10));

        assertThat(pool.hold().resource.checks()).isZero();
    }

    @Test
    void evictDestroysAnIdleResourceNowAndALentOneWhenItsLoanEnds() {
        Pool<Resource> pool = rig.open(sized(2));
        rig.hold(pool).release();
        Held loan = rig.hold(pool);
        List<Resource> both = rig.backEnd.made();

        assertThat(both).allMatch(pool::evict);

        rig.time.settle();
        assertThat(both).filteredOn(resource -> !resource.isDestroyed()).containsExactly(loan.get());
        loan.release();
        rig.time.settle();
        assertThat(pool.stats().destroyed(DestroyReason.EVICTED)).isEqualTo(2);
        assertThat(both).noneMatch(pool::evict);
        assertThat(pool.stats().idle()).isEqualTo(2);
    }

    @Test
    void anEvictionThatRacesAReleaseIsNotLost() throws Exception {
        Pool<Resource> pool = rig.open(PoolConfig.builder().maxSize(1));
        Race.repeat(race -> {
            pool.acquire(PATIENCE).close();
            Lease<Resource> lease = pool.acquire(PATIENCE);
            Resource resource = lease.get();

            race.between(lease::close, () -> pool.evict(resource));

            assertThat(pool.<Resource, RuntimeException>use(PATIENCE, next -> next))
                    .isNotSameAs(resource);
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"LEASE", "ASYNC"})
    void aPoolIsHealthyAgainOnceANewResourcePassesItsFirstCheck(Way way) {
        rig.backEnd.onCreate(Resource::breakDown);
        Borrower pool = open(way, sized(1).validateAfterIdle(Duration.ZERO));
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync(ofSeconds(1));
        rig.time.pass(ofMillis(100));
        assertThat(pool.stats().healthy()).isFalse();
        waiter.cancel(false);
        rig.backEnd.heal();
        rig.time.pass(ofSeconds(3));

        pool.hold();

        assertThat(pool.stats().healthy()).isTrue();
    }

    @Test
    void aTimeoutAmongChecksOnTheCallersThreadNamesTheWait() {
        Borrower pool = open(Way.LEASE, sized(3).minIdle(3).validateAfterIdle(Duration.ZERO));
        rig.time.jump(ofSeconds(1));
        rig.backEnd.living().forEach(Resource::breakDown);
        rig.backEnd.onValidate(resource -> rig.time.clock.advance(ofMillis(50)));

        assertThatThrownBy(() -> pool.acquire(ofMillis(100))).hasMessageContaining("after 100 ms");
    }

    @Test
    void waitersForResourcesThatOnlyNeedACheckAreCheckedForSixteenAtATimeAndStartNoGrowth() {
        Borrower pool = open(Way.ASYNC, sized(60).minIdle(0).initialSize(30).maxWaiters(0));
        rig.time.pass(ofSeconds(1));
        rig.time.delayWork(ofMillis(10));
        List<CompletableFuture<Held>> waiters =
                Stream.generate(() -> pool.request(ofSeconds(1))).limit(30).toList();
        rig.time.settle();
        assertThat(pool.stats().creating()).isZero();

        assertThat(rig.failure(pool.request(ofSeconds(1)))).hasMessageContainingAll("active=0, idle=30", "checking=16");

        rig.time.delayWork(Duration.ZERO);
        waiters.stream().map(rig::result).toList().forEach(Held::release);
    }

    @Test
    void aResourceThatFailsItsKeepaliveCountsAsAFailedCheck() {
        Borrower pool = open(Way.ASYNC, sized(1).keepalive(ofSeconds(1)));
        rig.backEnd.living().forEach(Resource::breakDown);

        rig.time.pass(ofSeconds(2));

        assertThat(pool.stats().destroyed(DestroyReason.FAILED_CHECK)).isEqualTo(1);
    }
}
