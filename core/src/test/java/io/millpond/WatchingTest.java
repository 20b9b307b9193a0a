package io.millpond;

import static io.millpond.PoolConfig.NEVER;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millpond.testing.BackEnd;
import io.millpond.testing.Borrower;
import io.millpond.testing.Events;
import io.millpond.testing.Hang;
import io.millpond.testing.Held;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import io.millpond.testing.Way;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a pool tells of itself: statistics, events and its log. */
@SuppressWarnings("FutureReturnValueIgnored") // Some callers exist only to be counted.
class WatchingTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final Events events = new Events();

    private PoolConfig.Builder config(int size) {
        return rig.time.config().name("orders").maxSize(size).listener(events);
    }

    @Test
    void aSnapshotCountsWhatHappenedAndPrintsItInOneLine() {
        Pool<Resource> pool = rig.open(config(3).maxWaiters(1));
        rig.hold(pool).invalidate();
        List<Held> loans = rig.hold(pool, 3);
        pool.acquireAsync(Duration.ZERO);
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync();
        pool.acquireAsync();

        PoolStats snapshot = pool.stats();
        waiter.cancel(false);
        loans.forEach(Held::release);

        assertThat(snapshot)
                .hasToString(
                        "orders: total=3/3 idle=0 active=3 waiting=1 acquired=4 timeouts=1 refusals=1 created=4 destroyed=1");
        assertThat(snapshot.healthy()).isTrue();
        assertThat(snapshot.minIdle()).isEqualTo(3);
        assertThat(pool.stats().idle()).isEqualTo(3);
    }

    @Test
    void anUnhealthyPoolSaysWhyInTheSameLine() {
        Pool<Resource> pool = rig.open(config(1).initialSize(0));
        rig.backEnd.onCreate(resource -> {
            throw new IOException("first line\r\nsecond line");
        });

        assertThat(pool.tryAcquire()).isNull();
        rig.time.settle();

        assertThat(pool.stats().toString())
                .contains("createFailures=1", "IOException: first line")
                .hasLineCount(1);
    }

    @Test
    void everyReasonForDestroyingHasACount() {
        PoolStats stats = PoolStats.empty("orders", PoolConfig.fixed(3));

        assertThat(DestroyReason.values()).allMatch(reason -> stats.destroyed(reason) == 0);
        assertThat(stats)
                .hasToString("orders: total=0/3 idle=0 active=0 waiting=0 acquired=0 timeouts=0 created=0 destroyed=0");
    }

    @Test
    void unnamedPoolsGetDifferentNames() {
        assertThat(rig.open(new BackEnd(), rig.time.config()).name())
                .isNotBlank()
                .isNotEqualTo(rig.open(rig.time.config()).name());
    }

    @ParameterizedTest
    @EnumSource
    void waitsAreTimedWhetherTheyAreServedOrNot(Way way) {
        Borrower pool = rig.open(way, config(1));
        Held loan = pool.hold();
        CompletableFuture<Held> timedOut = pool.queue(ofMillis(10));
        CompletableFuture<Held> served = pool.queue(NEVER);
        rig.time.jump(ofMillis(10));
        rig.failure(timedOut);
        rig.time.jump(ofMillis(490));
        loan.release();
        rig.result(served).release();

        Timings waits = pool.stats().waits();

        assertThat(waits.count()).isEqualTo(2);
        assertThat(List.of(waits.total(), waits.mean(), waits.max()))
                .containsExactly(ofMillis(510), ofMillis(255), ofMillis(500));
        assertThat(waits.histogram())
                .containsEntry(ofMillis(1), 0L)
                .containsEntry(ofMillis(10), 1L)
                .containsEntry(ofSeconds(1), 2L);
        assertThat(pool.stats().holds().count()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void holdTimingTimesEachLoan(Way way) throws Exception {
        Borrower pool = rig.open(way, config(1).holdTiming(true));
        Held first = pool.acquire();
        CompletableFuture<Held> waiter = pool.queue(NEVER);
        rig.time.jump(ofMillis(30));
        first.release();
        first.release();
        Held second = rig.result(waiter);
        rig.time.jump(ofMillis(10));
        second.invalidate();

        Timings holds = pool.stats().holds();

        assertThat(holds.count()).isEqualTo(2);
        assertThat(List.of(holds.total(), holds.max())).containsExactly(ofMillis(40), ofMillis(30));
    }

    @Test
    void theListenerHearsOfEventsInOrderAndOfNoOrdinaryLoan() {
        Pool<Resource> pool = rig.open(config(1));
        rig.hold(pool).release();
        Held loan = rig.hold(pool);
        pool.acquireAsync(ofMillis(20));
        rig.time.pass(ofSeconds(2));
        rig.backEnd.goDown();
        loan.invalidate();
        rig.time.settle();
        rig.backEnd.heal();
        rig.time.pass(ofSeconds(1));

        pool.close();

        assertThat(events.lines)
                .containsExactly(
                        "created",
                        "timeout after 20",
                        "low",
                        "destroyed INVALIDATED",
                        "create threw",
                        "down",
                        "created",
                        "recovered",
                        "destroyed CLOSED");
    }

    @Test
    void aListenerThatBlocksHoldsUpNoCaller() throws Exception {
        Hang hang = rig.hang();
        PoolListener blocking = new PoolListener() {
            @Override
            public void onDestroyed(String pool, DestroyReason reason) {
                hang.here();
            }
        };
        Pool<Resource> pool = rig.open(PoolConfig.builder().maxSize(1).listener(blocking));

        for (int loan = 0; loan < 10; loan++) {
            rig.hold(pool).invalidate();
            rig.await("the listener", () -> hang.arrivals() > 0);
        }

        assertThat(hang.arrivals()).isEqualTo(1);
    }

    @Test
    void aHealthyPoolLogsNothing() {
        Pool<Resource> pool = rig.open(rig.backEnd.validating(), config(5));

        rig.time.pass(ofHours(1), ofSeconds(10), () -> rig.hold(pool, 3).forEach(Held::release));
        pool.close();

        assertThat(rig.log.records()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"LEASE", "KEYED"})
    void theStatusLineComesAtItsIntervalUntilThePoolCloses(Way way) {
        Borrower pool = rig.open(way, config(2).statusInterval(ofSeconds(10)));

        rig.time.pass(ofSeconds(35), ofMillis(100), () -> {});
        pool.pool.close();
        rig.time.pass(ofSeconds(35));

        assertThat(rig.log.messages(Level.INFO))
                .hasSize(3)
                .allMatch(line -> line.startsWith("Pool orders: total=2/2 idle=2"));
    }

    @Test
    void aPoolThatRunsLowWarnsOncePerSpell() {
        Pool<Resource> pool = rig.open(config(1).leakThreshold(NEVER));
        rig.hold(pool);

        for (int spell = 1; spell <= 2; spell++) {
            rig.time.pass(ofMinutes(5), ofSeconds(1), () -> pool.acquireAsync(ofMillis(1)));
            rig.time.pass(ofMinutes(2));

            assertThat(rig.log.warnings())
                    .hasSize(spell)
                    .allMatch(line -> line.startsWith("Pool orders is running low"));
        }
    }

    @Test
    void anOutageWarnsOnceWithItsCauseAndSaysWhenItIsOver() {
        Pool<Resource> pool = rig.open(config(1));
        IOException refusal = rig.backEnd.goDown();
        rig.hold(pool).invalidate();

        rig.time.pass(ofMinutes(10), ofSeconds(1), () -> pool.acquireAsync(ofMillis(1)));
        rig.time.jump(ofSeconds(1));
        rig.backEnd.heal();
        rig.time.pass(ofSeconds(3));

        assertThat(rig.log.records())
                .extracting(LogRecord::getMessage)
                .containsExactly("Pool orders cannot create resources", "Pool orders can create resources again");
        assertThat(rig.log.records().get(0).getThrown()).isSameAs(refusal);
    }

    @Test
    void aFlappingBackEndOrAFailingHookWarnsOnceAMinute() {
        Pool<Resource> pool = rig.open(config(1));

        rig.time.pass(ofSeconds(50), ofSeconds(1), () -> {
            Held loan = rig.hold(pool);
            rig.backEnd.goDown();
            rig.backEnd.onDestroy(resource -> {
                throw new IOException();
            });
            loan.invalidate();
            rig.time.settle();
            rig.backEnd.heal();
        });

        assertThat(pool.stats().createFailures()).isEqualTo(50);
        assertThat(rig.log.warnings())
                .containsExactly(
                        "Pool orders carried on after its destroy threw", "Pool orders cannot create resources");
    }

    @Test
    void manyKeysGoingDownTogetherWarnOnce() {
        KeyedPool<Object, Resource> pool = rig.openKeyed(config(1), 100);
        rig.backEnd.goDown();

        IntStream.range(0, 100).forEach(pool::tryAcquire);
        rig.time.pass(ofSeconds(10));

        assertThat(rig.log.warnings()).hasSize(1);
        assertThat(pool.stats().healthy()).isFalse();
    }

    @Test
    void aTimeoutAndARefusalAtTheSameMomentCountAsRunningLow() {
        Pool<Resource> pool = rig.open(config(1).maxWaiters(1));
        rig.hold(pool);

        assertThatThrownBy(() -> pool.acquire(Duration.ZERO)).isInstanceOf(PoolTimeoutException.class);
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync();
        assertThat(pool.acquireAsync()).isCompletedExceptionally();
        waiter.cancel(false);
        rig.time.pass(ofSeconds(1));

        assertThat(events.lines).contains("low");
    }
}
