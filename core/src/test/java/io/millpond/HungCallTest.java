package io.millpond;

import static io.millpond.PoolConfig.NEVER;
import static io.millpond.testing.Rig.PATIENCE;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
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
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Deadlines hold, whatever hangs. */
class HungCallTest {
    private static final Duration CALL_TIMEOUT = ofSeconds(30);

    @RegisterExtension
    final Rig rig = new Rig();

    private final Hang hang = rig.hang();
    private final Events events = new Events();

    private PoolConfig.Builder config(int size) {
        return rig.time.configWithWorkers().maxSize(size).listener(events);
    }

    private Borrower validating(Way way, PoolConfig.Builder config) {
        return rig.open(way, lifecycle -> lifecycle.validate(rig.backEnd::validate), config);
    }

    private void hangFirstCreate() {
        rig.backEnd.onCreate(resource -> {
            if (resource.id == 1) {
                hang.here();
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void otherCreatesProceedPastOneThatHangs(Way way) {
        Borrower pool = rig.open(way, config(4).minIdle(0));
        hangFirstCreate();
        CompletableFuture<Held> waiter = pool.queue(PATIENCE);
        rig.await("the hang", () -> hang.arrivals() == 1);

        rig.time.pass(ofSeconds(2));

        assertThat(rig.releaseLater(rig.result(waiter)).resource.id).isGreaterThan(1);
    }

    @ParameterizedTest
    @EnumSource
    void aHungCreateIsInterruptedAndWrittenOffAndItsLateResultDestroyed(Way way) {
        Borrower pool = rig.open(way, config(1).minIdle(0));
        hangFirstCreate();
        CompletableFuture<Held> waiter = pool.queue(NEVER);
        rig.await("the hang", () -> hang.arrivals() == 1);
        rig.time.pass(CALL_TIMEOUT.minusSeconds(1));
        assertThat(pool.stats().creating()).isEqualTo(1);
        assertThat(rig.backEnd.attempts()).isEqualTo(1);

        rig.time.jump(ofSeconds(1));
        rig.await("the interrupt", () -> hang.interrupts() == 1 && pool.stats().createFailures() == 1);
        rig.time.pass(ofSeconds(1));

        assertThat(rig.releaseLater(rig.result(waiter)).resource.id).isEqualTo(2);
        assertThat(pool.stats().problem()).hasValue("hung calls: 1");
        hang.end();
        rig.await("the late result to go", () -> pool.stats().destroyed(DestroyReason.HUNG) == 1);
        assertThat(pool.stats().healthy()).isTrue();
        assertThat(pool.stats().hungCalls()).isEqualTo(1);
        rig.await("the report", () -> events.lines.contains("create hung"));
    }

    @ParameterizedTest
    @EnumSource
    void aCallersTimeoutDoesNotCancelItsCreate(Way way) {
        Borrower pool = rig.open(way, config(1).minIdle(0));
        hangFirstCreate();
        CompletableFuture<Held> waiter = pool.queue(ofMillis(100));
        rig.await("the hang", () -> hang.arrivals() == 1);
        rig.time.pass(ofMillis(100));
        assertThat(rig.failure(waiter)).isInstanceOf(PoolTimeoutException.class).hasMessageContaining("creating=1");

        hang.end();

        assertThat(pool.hold().resource.id).isEqualTo(1);
        assertThat(hang.interrupts()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void aCallerReturnsAtItsDeadlineThoughEveryIdleResourceHangsInItsCheck(Way way) {
        Borrower pool = validating(way, config(3));
        rig.time.pass(ofSeconds(1));
        rig.backEnd.onValidate(resource -> hang.here());
        CompletableFuture<Held> waiter = pool.queue(ofMillis(100));
        rig.await("the check", () -> hang.arrivals() > 0);

        rig.time.pass(ofMillis(100));

        assertThat(rig.failure(waiter)).isInstanceOf(PoolTimeoutException.class).hasMessageContaining("100 ms");
    }

    @Test
    void aBlockedCallerKeepsItsOwnDeadlineWithNoHousekeeper() {
        Pool<Resource> pool = rig.open(PoolConfig.builder()
                .housekeeper(Housekeeper.manual())
                .maxSize(1)
                .initialSize(0));
        hangFirstCreate();

        assertThatThrownBy(() -> pool.acquire(ofMillis(20))).isInstanceOf(PoolTimeoutException.class);

        hang.end();
        pool.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"LEASE", "KEYED_ASYNC"})
    void aWaiterMovesOnFromAHungCheckWhoseResourceIsLaterReplaced(Way way) {
        Borrower pool = validating(way, config(2).keepalive(NEVER));
        rig.time.pass(ofSeconds(1));
        AtomicReference<Resource> stuck = new AtomicReference<>();
        rig.backEnd.onValidate(resource -> {
            if (stuck.compareAndSet(null, resource)) {
                hang.here();
            }
        });
        CompletableFuture<Held> waiter = pool.queue(ofSeconds(5));
        rig.await("the check", () -> hang.arrivals() == 1);

        rig.time.pass(ofSeconds(1));
        assertThat(rig.releaseLater(rig.result(waiter)).resource).isNotSameAs(stuck.get());
        rig.time.jump(CALL_TIMEOUT);

        assertThat(pool.hold().resource.id).isEqualTo(3);
        assertThat(stuck.get().isDestroyed()).isTrue();
        assertThat(pool.stats().destroyed(DestroyReason.HUNG)).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource
    void blockedDestroysStallNoCallerAndShowInTheStatistics(Way way) {
        Borrower pool = rig.open(way, config(50).minIdle(50));
        rig.backEnd.onDestroy(resource -> hang.here());

        pool.hold(40).forEach(Held::invalidate);

        rig.await("the destroys", () -> hang.arrivals() > 0);
        pool.hold(10);
        assertThat(pool.stats().destroying()).isEqualTo(40);
        assertThat(pool.stats().destroyed()).isZero();
        assertThat(hang.arrivals()).isLessThan(40);
        assertThat(rig.backEnd.attempts())
                .as("creates, as the maximum counts these too")
                .isEqualTo(50);
    }

    @Test
    void aHungDestroyGivesUpItsPlaceAfterCallTimeout() {
        Pool<Resource> pool = rig.open(config(1).callTimeout(ofSeconds(3)));
        rig.backEnd.onDestroy(resource -> hang.here());
        rig.hold(pool).invalidate();
        rig.await("the destroy", () -> hang.arrivals() == 1);

        rig.time.jump(ofSeconds(3));

        assertThat(rig.hold(pool).resource.id).isEqualTo(2);
        assertThat(pool.stats().hung()).isEqualTo(1);
        rig.await("the report", () -> events.lines.contains("destroy hung"));
    }

    @Test
    void onePoolsHungCallsHoldUpNoOtherPool() {
        Pool<Resource> stuck = rig.open(PoolConfig.builder().minIdle(16).initialSize(0));
        rig.backEnd.onCreate(resource -> hang.here());
        assertThat(stuck.tryAcquire()).isNull();
        rig.await("the hangs", () -> hang.arrivals() == 16);
        BackEnd other = new BackEnd();

        Pool<Resource> working = rig.open(other, PoolConfig.builder().maxSize(1));
        rig.hold(working).invalidate();

        assertThat(rig.hold(working).resource.id).isEqualTo(2);
    }

    @Test
    void openGivesUpOnHungCreatesAfterCallTimeout() {
        rig.backEnd.onCreate(resource -> hang.here());
        CompletableFuture<Pool<Resource>> opening =
                rig.spawn(() -> Pool.open(rig.backEnd.plain(), config(2).build()));
        rig.await("the hangs", () -> hang.arrivals() == 2);

        rig.time.jump(CALL_TIMEOUT);

        assertThat(rig.failure(opening))
                .isInstanceOf(PoolUnavailableException.class)
                .hasCauseInstanceOf(TimeoutException.class);
        hang.end();
        rig.await("the late results to go", () -> rig.backEnd.occupied() == 0);
    }

    @Test
    void threadsStuckInHungCallsAreBounded() {
        Pool<Resource> pool = rig.open(config(4).initialSize(0));
        rig.backEnd.onCreate(resource -> hang.here());
        assertThat(pool.tryAcquire()).isNull();

        rig.await("the limit to be reached", () -> {
            rig.time.jump(ofSeconds(10));
            return hang.arrivals() >= 64;
        });
        rig.time.pass(ofHours(1));

        assertThat(hang.arrivals()).isBetween(64, 64 + 4);
        assertThat(pool.stats().hung()).isBetween(64, 64 + 4);
    }

    @Test
    void aPoolHealsAfterAnyNumberOfAsyncCreatesThatNeverEnd() {
        AtomicBoolean down = new AtomicBoolean(true);
        Callable<CompletableFuture<Resource>> connect =
                () -> down.get() ? new CompletableFuture<>() : completedFuture(rig.backEnd.create(""));
        Pool<Resource> pool = rig.open(
                Lifecycle.ofAsync(connect, rig.backEnd::destroy),
                rig.time.config().maxSize(4).initialSize(0));
        assertThat(pool.tryAcquire()).isNull();
        rig.await("more hung calls than can be outstanding", () -> {
            rig.time.pass(ofHours(1), ofSeconds(1), () -> {});
            System.gc();
            return pool.stats().hungCalls() > 1500;
        });

        down.set(false);
        rig.time.pass(ofMinutes(1));

        assertThat(pool.stats().idle()).isEqualTo(4);
        assertThat(pool.stats().healthy()).isTrue();
    }

    @Test
    void unfinishedAsyncCreatesAreBoundedAndThePoolHealsOnceTheyEnd() {
        List<CompletableFuture<Resource>> unfinished = new ArrayList<>();
        AtomicBoolean down = new AtomicBoolean(true);
        Callable<CompletableFuture<Resource>> connect = () -> {
            CompletableFuture<Resource> stage =
                    down.get() ? new CompletableFuture<>() : completedFuture(rig.backEnd.create(""));
            unfinished.add(stage);
            return stage;
        };
        Pool<Resource> pool = rig.open(
                Lifecycle.ofAsync(connect, rig.backEnd::destroy),
                rig.time.config().maxSize(4).initialSize(0).callTimeout(ofSeconds(1)));
        assertThat(pool.tryAcquire()).isNull();

        rig.time.pass(ofHours(2), ofSeconds(1), () -> {});

        assertThat(unfinished).hasSize(1024 + 4);
        down.set(false);
        List.copyOf(unfinished).forEach(stage -> stage.completeExceptionally(new TimeoutException()));
        rig.time.pass(ofMinutes(1));
        assertThat(pool.stats().idle()).isEqualTo(4);
        assertThat(pool.stats().healthy()).isTrue();
    }

    @Test
    void openEndsEvenIfMoreCreatesHangThanCanBeWrittenOff() {
        rig.backEnd.onCreate(resource -> hang.here());
        PoolConfig config = config(70).minIdle(70).maxConcurrentCreates(70).build();
        CompletableFuture<Pool<Resource>> opening = rig.spawn(() -> Pool.open(rig.backEnd.plain(), config));
        rig.await("the hangs", () -> hang.arrivals() == 70);

        rig.await("open to end", () -> {
            rig.time.jump(CALL_TIMEOUT);
            return opening.isDone();
        });

        assertThat(rig.failure(opening)).isInstanceOf(PoolUnavailableException.class);
        hang.end();
        rig.await("the late results to go", () -> rig.backEnd.occupied() == 0);
    }

    @Test
    void callsThatEndAfterTheyWereWrittenOffAreStillCounted() {
        Pool<Resource> pool =
                rig.open(rig.time.configWithWorkers().maxSize(1).minIdle(0).callTimeout(ofSeconds(1)));
        Hang create = rig.hang();
        Hang destroy = rig.hang();
        rig.backEnd.onCreate(resource -> create.here());
        rig.backEnd.onDestroy(resource -> destroy.here());
        assertThat(pool.tryAcquire()).isNull();
        rig.await("the create to begin", () -> create.arrivals() == 1);
        pool.suspend();
        rig.time.jump(ofSeconds(1));
        rig.await("the create to be written off", () -> pool.stats().creating() == 0);
        create.end();
        rig.await("the destroy to begin", () -> destroy.arrivals() == 1);
        rig.time.jump(ofSeconds(1));
        rig.await("the destroy to be written off", () -> pool.stats().destroying() == 0);

        destroy.end();

        rig.await("the destroy to count", () -> pool.stats().destroyed(DestroyReason.HUNG) == 1);
        assertThat(pool.stats().created()).isEqualTo(1);
    }

    @Test
    void theInterruptOfAHungCallDoesNotStayOnTheExecutorsThread() {
        CompletableFuture<Boolean> leftInterrupted = new CompletableFuture<>();
        CompletableFuture<Thread> creator = new CompletableFuture<>();
        Pool<Resource> pool = rig.open(rig.time
                .config()
                .maxSize(1)
                .minIdle(0)
                .callTimeout(ofSeconds(1))
                .executor(job -> rig.start(() -> {
                    job.run();
                    if (Thread.currentThread() == creator.getNow(null)) {
                        leftInterrupted.complete(Thread.interrupted());
                    }
                })));
        rig.backEnd.onCreate(resource -> {
            if (creator.complete(Thread.currentThread())) {
                while (!Thread.currentThread().isInterrupted()) {
                    LockSupport.park();
                }
            }
        });
        assertThat(pool.tryAcquire()).isNull();
        rig.result(creator);

        rig.time.jump(ofSeconds(1));

        assertThat(rig.result(leftInterrupted)).isFalse();
    }
}
