package io.millpond;

import static io.millpond.PoolConfig.NEVER;
import static io.millpond.testing.Rig.PATIENCE;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.testing.Hang;
import io.millpond.testing.Held;
import io.millpond.testing.Jvm;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keys share one total, and none can starve another. */
class KeySharingTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private PoolConfig.Builder perKey(int size) {
        return rig.time.config().maxSize(size).minIdle(0);
    }

    @ParameterizedTest
    @CsvSource({"false, false", "false, true", "true, false", "true, true"})
    void aKeyIsServedWithinTheTotalWhenAnotherKeysLoanEnds(boolean invalidates, boolean blocks) throws Exception {
        KeyedPool<Object, Resource> pool = rig.openKeyed(perKey(2), 2);
        rig.hold(pool, "a");
        rig.hold(pool, "a").release();
        Held loan = Held.of(pool.acquire("a"));
        CompletableFuture<Lease<Resource>> waiter =
                blocks ? rig.spawn(() -> pool.acquire("b")) : pool.acquireAsync("b");
        rig.await("the caller to wait", () -> pool.stats("b").waiting() == 1);
        rig.time.pass(ofSeconds(1));
        assertThat(waiter).isNotDone();

        if (invalidates) {
            loan.invalidate();
        } else {
            loan.release();
        }

        assertThat(rig.releaseLater(Held.of(rig.result(waiter))).resource.key).isEqualTo("b");
    }

    @Test
    void aWaitingKeyTakesOverAnotherKeysSparesAndNoMoreThanItNeeds() {
        KeyedPool<Object, Resource> pool = rig.openKeyed(perKey(4).minIdle(4), 4);
        rig.hold(pool, "a").release();
        rig.time.pass(ofSeconds(1));
        assertThat(pool.stats("a").idle()).isEqualTo(4);

        rig.hold(pool, "b");

        rig.time.pass(ofSeconds(10));
        assertThat(pool.stats().destroyed(DestroyReason.REBALANCED)).isEqualTo(1);
        assertThat(pool.stats().created()).isEqualTo(5);
    }

    @Test
    void aKeyWithALongLineCannotStarveAnother() {
        KeyedPool<Object, Resource> pool = rig.openKeyed(perKey(1), 1);
        Deque<CompletableFuture<Lease<Resource>>> line = new ArrayDeque<>();
        IntStream.range(0, 20).forEach(caller -> line.add(pool.acquireAsync("busy", NEVER)));
        rig.time.settle();
        CompletableFuture<Integer> quiet = pool.useAsync("quiet", NEVER, resource -> completedFuture(resource.id));

        rig.time.pass(ofMillis(100), ofMillis(1), () -> {
            if (line.element().isDone()) {
                line.add(pool.acquireAsync("busy", NEVER));
                line.remove().join().close();
            }
        });

        assertThat(quiet).isCompleted();
        assertThat(pool.stats("busy").acquired()).isGreaterThan(80);
        line.forEach(waiter -> rig.result(waiter).close());
    }

    @Test
    void everyKeyIsServedWhenManyBusyKeysShareFewPlaces() {
        KeyedPool<Object, Resource> pool =
                rig.openKeyed(PoolConfig.builder().maxSize(2).minIdle(1), 3);
        AtomicIntegerArray served = new AtomicIntegerArray(6);
        AtomicBoolean busy = new AtomicBoolean(true);
        for (int thread = 0; thread < 12; thread++) {
            int key = thread % 6;
            rig.start(() -> {
                while (busy.get()) {
                    Held.of(pool.acquire(key, PATIENCE)).release();
                    served.incrementAndGet(key);
                }
            });
        }

        try {
            rig.await("every key to be served", () -> IntStream.range(0, 6).allMatch(key -> served.get(key) >= 20));
        } finally {
            busy.set(false);
        }
    }

    @Test
    void keysThatWaitForRoomAreServedInOrder() {
        KeyedPool<Object, Resource> pool = rig.openKeyed(perKey(1), 1);
        Held loan = rig.hold(pool, -1);
        List<Integer> served = new ArrayList<>();
        for (int key = 0; key < 20; key++) {
            assertThat(pool.useAsync(key, NEVER, resource -> completedFuture(served.add((Integer) resource.key))))
                    .isNotDone();
            rig.time.jump(ofMillis(1));
        }

        loan.release();
        rig.time.pass(ofMillis(100));

        assertThat(served).hasSize(20).isSorted();
    }

    @Test
    void aKeyThatStopsWaitingTakesNothingFromOthers() {
        KeyedPool<Object, Resource> pool = rig.openKeyed(perKey(1), 1);
        Held loan = rig.hold(pool, "a");
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync("b", ofMillis(10));
        rig.time.pass(ofMillis(100));
        assertThat(rig.failure(waiter)).isInstanceOf(PoolTimeoutException.class);

        loan.release();

        assertThat(rig.hold(pool, "a").resource).isSameAs(loan.resource);
    }

    @Test
    void aKeyWhoseCreatesAllHangLeavesRoomForOthers() {
        KeyedPool<Object, Resource> pool =
                rig.openKeyed(rig.time.configWithWorkers().maxSize(8), 8);
        Hang create = rig.hang();
        rig.backEnd.onCreate(resource -> {
            if (resource.key.equals("stuck")) {
                create.here();
            }
        });
        List<CompletableFuture<Lease<Resource>>> stuck = Stream.generate(
                        () -> pool.acquireAsync("stuck", ofSeconds(20)))
                .limit(50)
                .toList();
        rig.await("the hangs", () -> create.arrivals() > 0);
        rig.time.pass(ofSeconds(10));

        List.of("a", "a", "b", "c").forEach(key -> rig.hold(pool, key));

        assertThat(pool.stats("a").healthy()).isTrue();
        rig.time.pass(ofSeconds(10));
        stuck.forEach(waiter -> assertThat(rig.failure(waiter)).isInstanceOf(PoolTimeoutException.class));
    }

    @Test
    void aKeyWhoseCreatesAllFailDoesNotDrainOtherKeys() {
        KeyedPool<Object, Resource> pool = rig.openKeyed(perKey(4), 4);
        Stream.generate(() -> rig.hold(pool, "working")).limit(4).toList().forEach(Held::release);
        rig.backEnd.goDown();
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync("failing");

        rig.time.pass(ofSeconds(5), ofMillis(5), () -> {});

        assertThat(rig.failure(waiter)).hasCauseInstanceOf(IOException.class);
        assertThat(pool.stats("working").idle()).isEqualTo(3);
        assertThat(pool.stats("working").healthy()).isTrue();
    }

    @Test
    void theTotalWaiterLimitCountsEveryKeysWaiters() {
        PoolConfig config = perKey(1).maxWaiters(2).build();
        KeyedPool<Object, Resource> pool = rig.audit(KeyedPool.open(rig.backEnd::plain, config, 2, 3), key -> config);
        rig.hold(pool, "a");
        rig.hold(pool, "b");

        List<CompletableFuture<Lease<Resource>>> waiters =
                Stream.of("a", "a", "a", "b", "b", "c").map(pool::acquireAsync).toList();

        assertThat(waiters)
                .extracting(CompletableFuture::isCompletedExceptionally)
                .containsExactly(false, false, true, false, true, true);
        assertThat(rig.failure(waiters.get(5))).isInstanceOf(PoolOverloadedException.class);
        waiters.get(0).cancel(false);
        CompletableFuture<Lease<Resource>> admitted = pool.acquireAsync("b");
        assertThat(admitted).isNotDone();
        admitted.cancel(false);
        waiters.forEach(waiter -> waiter.cancel(false));
    }

    @Test
    @Tag("slow")
    void tenThousandKeysNeedNoThreadEach() {
        KeyedPool<Object, Resource> pool =
                rig.openKeyed(rig.time.configWithWorkers().maxSize(1), 10_000);
        long threadsBefore = Jvm.threadsStarted();
        // Like a connect, each create keeps its worker for a while.
        rig.backEnd.onCreate(resource -> LockSupport.parkNanos(20_000_000));

        List<CompletableFuture<Object>> uses = IntStream.range(0, 10_000)
                .mapToObj(key -> pool.useAsync(key, NEVER, resource -> completedFuture(resource.key)))
                .toList();

        uses.forEach(rig::result);
        assertThat(pool.stats().idle()).isEqualTo(10_000);
        rig.time.pass(ofMinutes(6), ofMinutes(1), () -> {});
        rig.await("the keys to expire", () -> pool.keyCount() == 0);
        assertThat(Jvm.threadsStarted() - threadsBefore).isLessThan(2_500);
        pool.close();
    }

    @Test
    @Tag("slow")
    void thousandsOfKeysTakeTurnsWithinASmallTotal() {
        KeyedPool<Object, Resource> pool = rig.openKeyed(perKey(1), 50);

        List<CompletableFuture<Object>> uses = IntStream.range(0, 3_000)
                .mapToObj(key -> pool.useAsync(key, NEVER, resource -> completedFuture(resource.key)))
                .toList();
        rig.time.pass(ofMillis(100), ofMillis(1), () -> {});

        assertThat(uses).allMatch(CompletableFuture::isDone);
        assertThat(pool.stats().created()).isEqualTo(3_000);
    }

    @Test
    void keysThatOnlyEverTryGetLoansRatherThanTradePlacesForEver() {
        KeyedPool<Object, Resource> pool = rig.openKeyed(perKey(1), 1);
        Set<Object> served = new HashSet<>();
        rig.time.delayWork(ofMillis(1));

        rig.time.pass(ofSeconds(1), ofMillis(1), () -> {
            for (String key : List.of("a", "b")) {
                Held loan = Held.of(pool.tryAcquire(key));
                if (loan != null) {
                    served.add(key);
                    loan.release();
                }
            }
        });

        assertThat(served).containsExactlyInAnyOrder("a", "b");
        assertThat(pool.stats().created()).isLessThanOrEqualTo(pool.stats().acquired() + 1);
    }

    @Test
    void closeDoesNotWaitOnceForEachKeyForAThreadThatIsHung() {
        KeyedPool<Object, Resource> pool =
                rig.openKeyed(rig.time.configWithWorkers().maxSize(1), 100);
        IntStream.range(0, 99).forEach(key -> rig.hold(pool, key).release());
        Hang destroy = rig.hang();
        rig.backEnd.onDestroy(resource -> destroy.here());
        rig.hold(pool, "stuck").invalidate();
        rig.await("the hang", () -> destroy.arrivals() == 1);
        rig.backEnd.heal();
        rig.time.jump(ofSeconds(30));
        rig.await(
                "the write-off", () -> pool.stats().hung() == 1 && pool.stats().creating() == 0);

        rig.start(pool::close);

        rig.awaitThreads();
        assertThat(rig.backEnd.living()).isEmpty();
    }

    @Test
    void aSlowDestroyInOneKeyDoesNotKeepAnotherFromOtherIdlePlaces() {
        KeyedPool<Object, Resource> pool =
                rig.openKeyed(rig.time.configWithWorkers().maxSize(1).minIdle(0), 2);
        List.of("a", "b").forEach(key -> rig.hold(pool, key).release());
        Hang destroy = rig.hang();
        rig.backEnd.onDestroy(resource -> destroy.here());
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync("c");
        rig.await("the hang", () -> destroy.arrivals() == 1);
        rig.backEnd.heal();

        rig.time.pass(ofSeconds(1));

        rig.result(waiter).close();
    }

    @Test
    void aKeyWithOneResourceAndALineGainsOnAKeyThatHoldsTheRest() {
        KeyedPool<Object, Resource> pool = rig.openKeyed(perKey(8), 8);
        List<Held> hogs = Stream.generate(() -> rig.hold(pool, "hog")).limit(7).toList();
        rig.hold(pool, "small");
        List<CompletableFuture<Lease<Resource>>> line =
                Stream.generate(() -> pool.acquireAsync("small")).limit(3).toList();
        rig.time.pass(ofMillis(100));

        hogs.forEach(Held::release);
        rig.time.pass(ofMillis(100));

        line.forEach(waiter -> rig.releaseLater(Held.of(rig.result(waiter))));
        assertThat(pool.stats("hog").idle()).isEqualTo(4);
    }

    @ParameterizedTest
    @CsvSource({"900, 1", "1100, 0"})
    void aMissWithoutAWaitClaimsAnotherKeysPlaceForOneSecond(long millisLater, long moved) {
        KeyedPool<Object, Resource> pool = rig.openKeyed(perKey(1), 1);
        Held loan = rig.hold(pool, "busy");
        rig.time.pass(ofSeconds(2));
        assertThat(pool.tryAcquire("passing")).isNull();
        rig.time.pass(ofMillis(millisLater));

        loan.release();

        rig.time.settle();
        assertThat(pool.stats().destroyed(DestroyReason.REBALANCED)).isEqualTo(moved);
    }

    @Test
    void whatIsMadeForAMissIsKeptFromOtherKeysForATenthOfASecond() {
        KeyedPool<Object, Resource> pool = rig.openKeyed(perKey(1), 1);
        assertThat(pool.tryAcquire("a")).isNull();
        rig.time.settle();

        CompletableFuture<Void> rival = pool.acquireAsync("b").thenAccept(Lease::close);

        rig.time.pass(ofMillis(95), ofMillis(1), () -> {});
        assertThat(rival).isNotDone();
        rig.time.pass(ofMillis(10), ofMillis(1), () -> {});
        assertThat(rival).isCompleted();
    }
}
