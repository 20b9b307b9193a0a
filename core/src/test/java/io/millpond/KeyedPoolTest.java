package io.millpond;

import static io.millpond.testing.Rig.PATIENCE;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millpond.testing.Borrower;
import io.millpond.testing.Events;
import io.millpond.testing.Held;
import io.millpond.testing.Race;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import io.millpond.testing.Way;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Keys have pools of their own, which come and go. */
class KeyedPoolTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private PoolConfig.Builder perKey(int size) {
        return rig.time.config().maxSize(size).minIdle(0);
    }

    @Test
    void eachKeyStartsOnFirstUseAndLendsItsOwnResources() throws Exception {
        KeyedPool<Object, Resource> pool = rig.openKeyed(PoolConfig.builder().minIdle(0), 10);
        assertThat(pool.keyCount()).isZero();

        Object first = pool.use("a", resource -> resource.key);
        Object second = pool.use("b", PATIENCE, resource -> resource.key);
        Object third = rig.result(pool.useAsync("c", resource -> completedFuture(resource.key)));
        Object fourth = rig.result(pool.useAsync("d", PATIENCE, resource -> completedFuture(resource.key)));
        Object fifth =
                rig.result(pool.useAsync("e", PATIENCE, Runnable::run, resource -> completedFuture(resource.key)));

        assertThat(List.of(first, second, third, fourth, fifth)).containsExactly("a", "b", "c", "d", "e");
        assertThat(pool.keyCount()).isEqualTo(5);
        assertThat(pool.stats("a").acquired()).isEqualTo(1);
        assertThat(pool.stats("unused").total()).isZero();
        assertThat(pool.stats().acquired()).isEqualTo(5);
        assertThat(pool.stats().maxSize()).isEqualTo(10);
    }

    @Test
    void callersThatRaceToAKeysFirstUseShareOnePool() throws Exception {
        KeyedPool<Object, Resource> pool = rig.openKeyed(PoolConfig.builder().maxSize(1), 8);
        AtomicInteger keys = new AtomicInteger();
        Race.repeat(race -> {
            Integer key = keys.incrementAndGet();
            Rig.Step borrow = () -> Held.of(pool.acquire(key, PATIENCE)).release();

            race.between(borrow, borrow);

            assertThat(pool.stats(key).acquired()).isEqualTo(2);
            pool.remove(key);
        });
    }

    @Test
    void eachKeyCanHaveItsOwnSettings() {
        Function<Object, PoolConfig> configs = key -> perKey(key.equals("wide") ? 3 : 1)
                .acquireTimeout(ofMillis(key.equals("wide") ? 100 : 0))
                .build();
        KeyedPool<Object, Resource> pool = rig.audit(KeyedPool.open(rig.backEnd::plain, configs, 10), configs);
        rig.hold(pool, "narrow");
        IntStream.range(0, 3).forEach(loan -> rig.hold(pool, "wide"));

        assertThatThrownBy(() -> pool.acquire("narrow")).isInstanceOf(PoolTimeoutException.class);
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync("wide");
        rig.time.jump(ofMillis(100));

        assertThat(rig.failure(waiter)).hasMessageContainingAll("100 ms", "max=3", "4 of 10");
    }

    @Test
    void aListenerInAKeysOwnSettingsHearsOfThatKey() {
        Events heard = new Events();
        Function<Object, PoolConfig> configs =
                key -> (key.equals("heard") ? perKey(1).listener(heard) : perKey(1)).build();
        KeyedPool<Object, Resource> pool = rig.audit(KeyedPool.open(rig.backEnd::plain, configs, 2), configs);

        rig.hold(pool, "heard");
        rig.hold(pool, "unheard");

        rig.time.settle();
        assertThat(heard.lines).containsExactly("created");
    }

    @Test
    void aListenerThatAllKeysShareHearsEachEventOnce() {
        Events heard = new Events();
        KeyedPool<Object, Resource> pool = rig.openKeyed(perKey(1).listener(heard), 2);

        rig.hold(pool, "a");
        rig.hold(pool, "b");

        rig.time.settle();
        assertThat(heard.lines).containsExactly("created", "created");
    }

    @Test
    void aFunctionThatFailsForOneKeyFailsOnlyThatKeysCallers() {
        PoolConfig config = perKey(1).build();
        Function<Object, Lifecycle<Resource>> lifecycles = key -> switch (key.toString()) {
            case "bad" -> throw new UnsupportedOperationException();
            case "null" -> null;
            default -> rig.backEnd.plain(key);
        };
        KeyedPool<Object, Resource> pool = rig.audit(KeyedPool.open(lifecycles, config, 2), key -> config);

        assertThatThrownBy(() -> pool.acquire("bad")).isInstanceOf(UnsupportedOperationException.class);
        assertThat(rig.failure(pool.acquireAsync("bad"))).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> pool.tryAcquire("null")).hasMessageContaining("lifecycle function returned null");
        assertThatNullPointerException().isThrownBy(() -> pool.acquire(null)).withMessage("key");

        assertThat(pool.keyCount()).isZero();
        rig.hold(pool, "good");
    }

    @Test
    void badLimitsAreRefusedByName() {
        PoolConfig config = PoolConfig.defaults();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> KeyedPool.open(rig.backEnd::plain, config, 0))
                .withMessageContaining("maxTotal");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> KeyedPool.open(rig.backEnd::plain, config, 1, -1))
                .withMessageContaining("maxTotalWaiters");
    }

    @Test
    void aKeyExpiresAfterIdleTimeoutUnusedAndStartsAfreshLater() {
        KeyedPool<Object, Resource> pool = rig.openKeyed(perKey(2).minIdle(1).idleTimeout(ofSeconds(60)), 10);
        rig.hold(pool, "unused").release();
        rig.hold(pool, "on loan");

        rig.time.pass(
                ofSeconds(55), ofSeconds(1), () -> rig.hold(pool, "steady").release());
        assertThat(pool.keyCount()).isEqualTo(3);
        rig.time.pass(
                ofSeconds(10), ofSeconds(1), () -> rig.hold(pool, "steady").release());

        assertThat(pool.keyCount()).isEqualTo(2);
        assertThat(rig.backEnd.living()).noneMatch(resource -> resource.key.equals("unused"));
        assertThat(pool.stats().acquired()).as("counting the dropped key").isEqualTo(67);
        assertThat(rig.hold(pool, "unused").resource.isDestroyed()).isFalse();
    }

    @Test
    void aKeyWhoseCreatesAllFailExpiresAndStopsTrying() {
        KeyedPool<Object, Resource> pool = rig.openKeyed(perKey(1).idleTimeout(ofSeconds(60)), 2);
        rig.backEnd.goDown();
        assertThat(pool.tryAcquire("gone")).isNull();

        rig.time.pass(ofSeconds(70));

        assertThat(pool.keyCount()).isZero();
        assertThat(pool.stats().healthy()).isTrue();
    }

    @Test
    void aKeyThatCallersKeepAskingForInVainKeepsItsBackOff() {
        KeyedPool<Object, Resource> pool =
                rig.openKeyed(perKey(1).idleTimeout(ofSeconds(60)).failFast(true), 2);
        rig.backEnd.goDown();

        rig.time.pass(
                ofMinutes(3),
                ofMillis(100),
                () -> assertThat(rig.failure(pool.acquireAsync("down"))).isInstanceOf(PoolUnavailableException.class));

        assertThat(rig.backEnd.attempts()).isLessThan(200);
    }

    @Test
    void removeDestroysAKeysIdleResourcesAndLetsItsLoansFinish() {
        KeyedPool<Object, Resource> pool = rig.openKeyed(perKey(2), 10);
        Held loan = rig.hold(pool, "a");
        rig.hold(pool, "a").release();
        rig.hold(pool, "b").release();

        pool.remove("a");
        pool.remove("never used");

        rig.time.settle();
        assertThat(rig.backEnd.living()).extracting(resource -> resource.id).containsExactly(1, 3);
        assertThat(loan.get().id).isEqualTo(1);
        loan.release();
        rig.time.settle();
        assertThat(loan.resource.isDestroyed()).isTrue();
        assertThat(pool.keyCount()).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"KEYED", "KEYED_ASYNC"})
    @SuppressWarnings("unchecked")
    void waitersForARemovedKeyStartItAfreshWithinItsMaximum(Way way) {
        Borrower borrower = rig.open(way, perKey(1));
        Held loan = borrower.hold();
        CompletableFuture<Held> waiter = borrower.queue(PATIENCE);

        for (int removals = 0; removals < 3; removals++) {
            ((KeyedPool<Object, Resource>) borrower.pool).remove(loan.resource.key);
            rig.time.settle();
            rig.await("the waiter to move", () -> borrower.stats().waiting() == 1);
        }

        assertThat(rig.backEnd.attempts()).isEqualTo(1);
        loan.release();
        assertThat(rig.releaseLater(rig.result(waiter)).resource.id).isEqualTo(2);
    }

    @Test
    void aRemovedKeysLoansCountAgainstItsSuccessorsMaximum() {
        KeyedPool<Object, Resource> pool = rig.openKeyed(perKey(1), 5);
        Held loan = rig.hold(pool, "a");
        pool.remove("a");
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync("a");
        rig.time.pass(ofSeconds(1));
        assertThat(waiter).isNotDone();

        loan.release();

        rig.result(waiter).close();
    }

    @Test
    void aWaiterKeepsItsDeadlineWhenItsKeyIsRemoved() {
        KeyedPool<Object, Resource> pool = rig.openKeyed(perKey(1), 5);
        rig.hold(pool, "a");
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync("a", ofMillis(100));
        rig.time.jump(ofMillis(60));
        pool.remove("a");
        rig.time.settle();

        rig.time.jump(ofMillis(40));

        assertThat(rig.failure(waiter)).isInstanceOf(PoolTimeoutException.class);
    }

    @Test
    void aCallerThatRacesARemovalIsServed() throws Exception {
        KeyedPool<Object, Resource> pool = rig.openKeyed(PoolConfig.builder().maxSize(1), 2);
        Race.repeat(race -> {
            pool.acquire("a", PATIENCE).close();
            race.between(() -> Held.of(pool.acquire("a", PATIENCE)).release(), () -> pool.remove("a"));
        });
        assertThat(pool.stats().timeouts()).isZero();
    }

    @Test
    void refreshAndEvictTouchOnlyTheirOwnKey() {
        KeyedPool<Object, Resource> pool = rig.openKeyed(perKey(1), 5);
        List.of("a", "b", "c").forEach(key -> rig.hold(pool, key).release());
        List<Resource> made = rig.backEnd.made();

        pool.refresh("a");
        pool.refresh("never used");

        assertThat(pool.evict("b", made.get(1))).isTrue();
        assertThat(pool.evict("b", made.get(2))).isFalse();
        rig.time.settle();
        assertThat(rig.backEnd.living()).containsExactly(made.get(2));
    }

    @Test
    void resizeAndSuspendReachKeysThatStartLater() {
        PoolConfig grown = perKey(2).build();
        KeyedPool<Object, Resource> pool =
                rig.audit(KeyedPool.open(rig.backEnd::plain, perKey(1).build(), 5), key -> grown);
        rig.hold(pool, "early");

        pool.resize(0, 2);
        pool.suspend();

        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync("late");
        rig.time.pass(ofSeconds(1));
        assertThat(waiter).isNotDone();
        pool.resume();
        rig.releaseLater(Held.of(rig.result(waiter)));
        rig.hold(pool, "late");
        rig.hold(pool, "early");
        assertThatIllegalArgumentException().isThrownBy(() -> pool.resize(3, 2)).withMessageContaining("minIdle");
    }

    @Test
    void aPoolThatWasNeverUsedClosesAtOnce() {
        KeyedPool<Object, Resource> pool = rig.openKeyed(perKey(1).name("hosts"), 1);

        assertThat(pool.shutdown()).isDone();

        assertThatThrownBy(() -> pool.acquire("a"))
                .isInstanceOf(PoolClosedException.class)
                .hasMessageContaining("hosts");
    }

    @Test
    void neitherAKeyNorAResourceIsEverPrinted() {
        KeyedPool<Object, Resource> pool = rig.openKeyed(perKey(1).statusInterval(ofMinutes(1)), 1);
        String key = "redis://user:" + Resource.SECRET + "@host";
        rig.hold(pool, key);
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync(key);

        rig.time.pass(ofMinutes(3));

        assertThat(rig.log.warnings()).isNotEmpty();
        assertThat(List.of(rig.failure(waiter), pool, pool.stats(), pool.stats(key), pool.loans())
                        .toString())
                .doesNotContain(Resource.SECRET);
    }

    @Test
    void aLeakedLoanOfARemovedKeyDoesNotKeepItsLaterPoolsAlive() {
        List<WeakReference<Object>> lifecycles = new ArrayList<>();
        PoolConfig config = perKey(2).build();
        Function<Object, Lifecycle<Resource>> noted = key -> {
            Lifecycle<Resource> lifecycle = rig.backEnd.plain(key);
            lifecycles.add(new WeakReference<>(lifecycle));
            return lifecycle;
        };
        KeyedPool<Object, Resource> pool = rig.audit(KeyedPool.open(noted, config, 4), key -> config);
        rig.hold(pool, "a");

        for (int removals = 0; removals < 50; removals++) {
            pool.remove("a");
            rig.result(pool.acquireAsync("a")).close();
        }
        rig.time.pass(ofSeconds(10));

        rig.awaitCollection("the ended pools", lifecycles, 3);
        rig.hold(pool, "a");
        assertThat(rig.failure(pool.acquireAsync("a", Duration.ZERO))).isInstanceOf(PoolTimeoutException.class);
        rig.time.pass(ofSeconds(1));
        assertThat(rig.backEnd.occupied()).isEqualTo(2);
    }

    @Test
    void aKeysStatisticsAreNamedAfterThePool() {
        KeyedPool<Object, Resource> pool = rig.openKeyed(rig.time.config().name("venues"), 4);
        rig.hold(pool, "a");

        assertThat(pool.stats("a").name()).startsWith("venues#");
    }
}
