package io.millpond;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millpond.testing.BackEnd;
import io.millpond.testing.Borrower;
import io.millpond.testing.Events;
import io.millpond.testing.Held;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import io.millpond.testing.Way;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A pool survives whatever its hooks throw, and heals itself. */
class OutageTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final Events events = new Events();

    private PoolConfig.Builder config(int size) {
        return rig.time.config().maxSize(size).listener(events);
    }

    @ParameterizedTest
    @EnumSource(names = {"LEASE", "KEYED"})
    void afterHundredsOfFlapsThePoolRefillsUnprompted(Way way) {
        Borrower pool = rig.open(
                way,
                lifecycle -> lifecycle.validate(rig.backEnd::validate),
                config(5).keepalive(ofMillis(40)).maxBackoff(ofMillis(100)));
        Random random = new Random(12);
        rig.time.delayWork(ofMillis(1));

        for (int flap = 0; flap < 300; flap++) {
            rig.backEnd.goDown();
            rig.backEnd.living().forEach(Resource::breakDown);
            rig.time.pass(ofMillis(random.nextInt(150)), ofMillis(3), () -> {});
            rig.backEnd.heal();
            rig.time.pass(ofMillis(random.nextInt(60)), ofMillis(3), () -> {});
        }
        rig.time.pass(ofSeconds(3));
        rig.time.delayWork(Duration.ZERO);
        rig.time.settle();

        assertThat(pool.stats().createFailures()).isGreaterThan(100);
        assertThat(pool.stats().healthy()).isTrue();
        assertThat(rig.backEnd.living()).hasSize(5).noneMatch(Resource::isBroken);
    }

    @ParameterizedTest
    @ValueSource(strings = {"create", "validate", "reset", "destroy", "keepOn"})
    void anErrorFromAHookIsReportedAndThePoolCarriesOn(String hook) {
        Error error = new StackOverflowError();
        AtomicBoolean armed = new AtomicBoolean();
        Consumer<String> throwOnce = place -> {
            if (place.equals(hook) && armed.getAndSet(false)) {
                throw error;
            }
        };
        rig.backEnd.onCreate(resource -> throwOnce.accept("create"));
        rig.backEnd.onValidate(resource -> throwOnce.accept("validate"));
        rig.backEnd.onReset(resource -> throwOnce.accept("reset"));
        rig.backEnd.onDestroy(resource -> throwOnce.accept("destroy"));
        Lifecycle<Resource> lifecycle = rig.backEnd
                .validating()
                .reset(rig.backEnd::reset)
                .keepOn(failure -> {
                    throwOnce.accept("keepOn");
                    return false;
                });
        Pool<Resource> pool = rig.open(lifecycle, config(2));
        armed.set(true);

        rig.hold(pool).release();
        IOException failedWork = new IOException();
        assertThat(rig.failure(pool.useAsync(resource -> failedFuture(failedWork))))
                .isSameAs(failedWork);
        rig.time.pass(ofMinutes(1));

        assertThat(events.lines).contains(hook + " threw");
        assertThat(events.failures).containsExactly(error);
        assertThat(rig.log.records()).anyMatch(logged -> logged.getThrown() == error);
        assertThat(pool.stats().idle()).isEqualTo(2);
    }

    @Test
    void anErrorFromACheckOnTheCallersThreadDoesNotReachTheCaller() throws Exception {
        Pool<Resource> pool = rig.open(rig.backEnd.validating(), config(2).validateAfterIdle(Duration.ZERO));
        rig.backEnd.onValidate(resource -> {
            rig.backEnd.heal();
            throw new LinkageError();
        });

        pool.acquire().close();

        rig.time.settle();
        assertThat(events.lines).contains("validate threw", "destroyed FAILED_CHECK");
    }

    @Test
    void anErrorFromTheListenerIsLoggedAndLaterEventsStillCome() {
        Error error = new AssertionError();
        AtomicInteger heard = new AtomicInteger();
        PoolListener listener = new PoolListener() {
            @Override
            public void onCreated(String pool, Duration took) {
                if (heard.incrementAndGet() == 1) {
                    throw error;
                }
            }
        };

        rig.open(config(3).listener(listener));

        rig.time.settle();
        assertThat(heard).hasValue(3);
        assertThat(rig.log.records()).anyMatch(logged -> logged.getThrown() == error);
    }

    @Test
    void aCreateThatReturnsNullCountsAsAFailure() {
        AtomicInteger calls = new AtomicInteger();
        Lifecycle<Resource> lifecycle = Lifecycle.ofAsync(
                () -> switch (calls.incrementAndGet()) {
                    case 1 -> null;
                    case 2 -> completedFuture(null);
                    default -> completedFuture(rig.backEnd.create(""));
                },
                rig.backEnd::destroy);

        Pool<Resource> pool = rig.open(lifecycle, config(3));

        rig.time.pass(ofSeconds(1));
        assertThat(events.failures)
                .hasSize(2)
                .allMatch(failure -> failure.getMessage().contains("returned null"));
        assertThat(pool.stats().idle()).isEqualTo(3);
    }

    @ParameterizedTest
    @EnumSource(names = {"ASYNC", "KEYED_ASYNC"})
    void attemptsFollowTheBackOffHoweverManyWaitAndCallersSeeTheCause(Way way) {
        Borrower pool = rig.open(way, config(20).initialSize(0));
        IOException refusal = rig.backEnd.goDown();
        List<CompletableFuture<Held>> waiters = new ArrayList<>();
        for (int caller = 0; caller < 500; caller++) {
            waiters.add(pool.request(ofSeconds(20)));
        }

        List<Long> pauses = pausesBetweenAttempts(ofSeconds(20));

        assertThat(pauses).hasSizeBetween(16, 28).allMatch(pause -> pause >= 10 && pause <= 2_001);
        for (int retry = 0; retry < pauses.size(); retry++) {
            long ceiling = Math.min(2_000, 10L << retry);
            assertThat(pauses.get(retry)).isBetween(ceiling / 2, ceiling + 1);
        }
        assertThat(Set.copyOf(pauses.subList(8, 16))).as("jitter").hasSizeGreaterThan(2);
        for (CompletableFuture<Held> waiter : waiters) {
            assertThat(rig.failure(waiter))
                    .isInstanceOf(PoolTimeoutException.class)
                    .cause()
                    .isSameAs(refusal);
        }
    }

    @Test
    void theBackOffCanBeSetAndStartsOverAfterARecovery() {
        Pool<Resource> pool = rig.open(config(1).minBackoff(ofMillis(100)).maxBackoff(ofMillis(300)));
        for (int outage = 0; outage < 2; outage++) {
            Held loan = rig.hold(pool);
            rig.backEnd.goDown();
            loan.invalidate();

            List<Long> pauses = pausesBetweenAttempts(ofSeconds(3));

            assertThat(pauses).startsWith(100L).allMatch(pause -> pause >= 100 && pause <= 301);
            rig.backEnd.heal();
            rig.time.pass(ofSeconds(1));
        }
    }

    /** In milliseconds. It checks that after the first wave there is one attempt at a time. */
    private List<Long> pausesBetweenAttempts(Duration span) {
        rig.time.settle();
        List<Long> pauses = new ArrayList<>();
        AtomicInteger attempts = new AtomicInteger(rig.backEnd.attempts());
        AtomicLong sinceLast = new AtomicLong();
        rig.time.pass(span, ofMillis(1), () -> {
            sinceLast.incrementAndGet();
            if (rig.backEnd.attempts() > attempts.get()) {
                assertThat(rig.backEnd.attempts()).isEqualTo(attempts.incrementAndGet());
                pauses.add(sinceLast.getAndSet(0));
            }
        });
        return pauses;
    }

    @ParameterizedTest
    @EnumSource
    void callersWaitThroughAnOutageByDefault(Way way) {
        Borrower pool = rig.open(way, config(2).initialSize(0));
        rig.backEnd.goDown();
        CompletableFuture<Held> waiter = pool.queue(ofSeconds(10));
        rig.time.pass(ofSeconds(5));
        assertThat(pool.stats().problem().orElseThrow()).contains("login refused");

        rig.backEnd.heal();
        rig.time.pass(ofSeconds(2));

        rig.result(waiter).release();
        assertThat(pool.stats().createFailure()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void failFastTurnsCallersAwayOnlyWhileThePoolIsEmptyAndCreationFails(Way way) {
        Borrower pool = rig.open(way, config(2).minIdle(1).failFast(true));
        Held last = pool.hold();
        IOException refusal = rig.backEnd.goDown();
        CompletableFuture<Held> waiter = pool.queue(ofSeconds(10));
        rig.time.pass(ofSeconds(1));
        assertThat(waiter).isNotDone();

        last.invalidate();

        assertThat(rig.failure(waiter))
                .isInstanceOf(PoolUnavailableException.class)
                .cause()
                .isSameAs(refusal);
        assertThatThrownBy(pool::acquire)
                .isInstanceOf(PoolUnavailableException.class)
                .cause()
                .isSameAs(refusal);
        rig.backEnd.heal();
        rig.time.pass(ofSeconds(3));
        pool.hold();
    }

    @Test
    void aFailFastPoolWithNoSparesNoticesARecoveryUnprompted() {
        Pool<Resource> pool = rig.open(config(2).minIdle(0).failFast(true));
        rig.backEnd.goDown();
        assertThat(rig.failure(pool.acquireAsync())).isInstanceOf(PoolUnavailableException.class);

        rig.backEnd.heal();
        rig.time.pass(ofSeconds(3));

        assertThat(pool.stats().healthy()).isTrue();
    }

    @Test
    void onePoolsOutageDoesNotSlowAnother() {
        BackEnd other = new BackEnd();
        Pool<Resource> failing = rig.open(config(1).initialSize(0));
        Pool<Resource> working = rig.open(other, config(1).initialSize(0));
        rig.backEnd.goDown();
        assertThat(failing.tryAcquire()).isNull();
        rig.time.pass(ofSeconds(10));

        rig.hold(working);

        assertThat(working.stats().healthy()).isTrue();
        assertThat(failing.stats().healthy()).isFalse();
    }
}
