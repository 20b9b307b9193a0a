package io.millpond;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.testing.Borrower;
import io.millpond.testing.Held;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import io.millpond.testing.Way;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.logging.Level;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Resources age out gradually, and a pool shrinks to what it needs. */
class AgeingTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @ParameterizedTest
    @EnumSource(names = {"LEASE", "KEYED"})
    void resourcesMadeTogetherExpireSpreadOutAndThePoolNeverEmpties(Way way) {
        Borrower pool = rig.open(way, rig.time.config().minIdle(100));
        List<Long> secondsLived = new ArrayList<>();
        rig.backEnd.onDestroy(
                resource -> secondsLived.add(rig.time.clock.elapsed().toSeconds()));
        rig.time.delayWork(ofMillis(500));

        rig.time.pass(ofMinutes(31), ofSeconds(1), () -> {
            assertThat(pool.stats().idle()).isGreaterThan(75);
            pool.tryAcquire().release();
        });

        assertThat(secondsLived).hasSize(100).allMatch(lived -> lived >= 24 * 60 && lived <= 30 * 60 + 10);
        assertThat(Set.copyOf(secondsLived)).hasSizeGreaterThan(50);
        assertThat(pool.stats().destroyed(DestroyReason.EXPIRED)).isEqualTo(100);
        assertThat(pool.stats().total()).isEqualTo(100);
    }

    @ParameterizedTest
    @EnumSource
    void aLifetimeNeverEndsALoanButNothingExpiredIsLentAgain(Way way) {
        Borrower pool = rig.open(way, rig.time.config().maxSize(1).maxLifetime(ofMinutes(1)));
        pool.hold().release();
        Held loan = pool.hold();

        rig.time.pass(ofSeconds(100));

        assertThat(loan.get().isDestroyed()).isFalse();
        loan.release();
        assertThat(pool.hold().resource).isNotSameAs(loan.resource);
        assertThat(pool.stats().destroyed(DestroyReason.EXPIRED)).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource
    void afterABurstThePoolShrinksDespiteASteadyCallerAndKeepalive(Way way) {
        Borrower pool = rig.open(
                way,
                lifecycle -> lifecycle.validate(rig.backEnd::validate),
                rig.time.config().maxSize(50).minIdle(3));
        pool.hold(50).forEach(Held::release);
        Runnable steadyCaller = () -> pool.tryAcquire().release();

        rig.time.pass(ofMinutes(4), ofMillis(200), steadyCaller);
        assertThat(pool.stats().total()).isEqualTo(50);
        rig.time.pass(ofMinutes(4), ofMillis(200), steadyCaller);

        assertThat(pool.stats().total()).isBetween(3, 5);
        assertThat(pool.stats().created()).isEqualTo(50);
        assertThat(rig.backEnd.made()).allMatch(resource -> resource.checks() > 0 || !resource.isDestroyed());
    }

    @Test
    void aPoolShrinksEvenWhenItsQueuesRotateEveryResource() {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(30).minIdle(2).idleTimeout(ofSeconds(20)));
        rig.hold(pool, 30).forEach(Held::release);

        // A loan that another thread ends leaves the borrower no hint, so each acquire takes the queue's next.
        ExecutorService returner = Executors.newSingleThreadExecutor();
        rig.time.pass(
                ofSeconds(60),
                ofMillis(200),
                () -> CompletableFuture.runAsync(pool.tryAcquire()::close, returner)
                        .join());
        returner.shutdown();

        assertThat(pool.stats().total()).isBetween(2, 4);
    }

    @Test
    void resourcesThatAreNeededStayWithoutChurn() {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(20).minIdle(1).idleTimeout(ofSeconds(20)));

        rig.time.pass(ofMinutes(5), ofSeconds(5), () -> rig.hold(pool, 10).forEach(Held::release));

        assertThat(pool.stats().created()).isLessThanOrEqualTo(11);
    }

    @Test
    void aPoolWithNoSparesShrinksToNothingAndGrowsAgain() {
        Pool<Resource> pool = rig.open(rig.time.config().minIdle(0));
        rig.hold(pool, 3).forEach(Held::release);

        rig.time.pass(ofMinutes(6));

        assertThat(pool.stats().destroyed(DestroyReason.IDLE)).isEqualTo(3);
        assertThat(pool.stats().total()).isZero();
        assertThat(rig.hold(pool).resource.id).isEqualTo(4);
    }

    @Test
    void aClockThatJumpsAnHourBringsOnePacedCatchUp() {
        Pool<Resource> pool =
                rig.open(rig.backEnd.validating(), rig.time.config().minIdle(64).statusInterval(ofMinutes(1)));
        rig.time.delayWork(ofMillis(10));

        rig.time.jump(ofHours(1));
        rig.time.pass(
                ofSeconds(5),
                ofMillis(5),
                () -> assertThat(pool.stats().total()).isGreaterThanOrEqualTo(40));

        assertThat(pool.stats().destroyed(DestroyReason.EXPIRED)).isEqualTo(64);
        assertThat(pool.stats().created()).isEqualTo(128);
        assertThat(rig.backEnd.made()).allMatch(resource -> resource.checks() <= 1);
        assertThat(rig.log.messages(Level.INFO)).as("status lines").hasSize(1);
    }

    @Test
    void nothingInAFixedPoolAgesOut() {
        PoolConfig.Builder fixed =
                PoolConfig.fixed(3).toBuilder().clock(rig.time.clock).housekeeper(rig.time.housekeeper);
        Pool<Resource> pool = rig.open(fixed.executor(Runnable::run));

        rig.time.pass(ofDays(30));

        assertThat(pool.stats().idle()).isEqualTo(3);
        assertThat(pool.stats().created()).isEqualTo(3);
    }

    @Test
    void theLongestFiniteSettingsDoNotOverflow() {
        Duration longest = ofNanos(Long.MAX_VALUE - 1);
        Pool<Resource> pool = rig.open(
                rig.backEnd.validating(),
                rig.time
                        .config()
                        .minIdle(1)
                        .initialSize(3)
                        .fairAfter(longest)
                        .validateAfterIdle(longest)
                        .keepalive(longest)
                        .idleTimeout(longest)
                        .maxLifetime(longest)
                        .callTimeout(longest)
                        .leakThreshold(longest)
                        .statusInterval(longest)
                        .maxBackoff(longest));
        rig.hold(pool);

        rig.time.pass(ofDays(365));

        assertThat(rig.backEnd.living()).hasSize(3).allMatch(resource -> resource.checks() == 0);
        assertThat(rig.log.records()).isEmpty();
    }

    @Test
    void aLifetimeOfUnderASecondIsKept() {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(1).maxLifetime(ofMillis(320)));

        rig.time.pass(ofMillis(350), ofMillis(1), () -> {});

        assertThat(pool.stats().destroyed(DestroyReason.EXPIRED)).isEqualTo(1);
    }

    @Test
    void resourcesOnTheirWayToAgeingOutAreStillLentAtOnce() {
        Pool<Resource> pool =
                rig.open(rig.time.config().maxSize(3).minIdle(0).initialSize(3).idleTimeout(ofSeconds(8)));
        rig.time.pass(ofSeconds(6));

        for (int loans = 0; loans < 3; loans++) {
            CompletableFuture<Lease<Resource>> request = pool.acquireAsync(ofSeconds(1));
            assertThat(request).isCompleted();
            rig.releaseLater(Held.of(request.join()));
        }

        assertThat(pool.stats().created()).isEqualTo(3);
    }
}
