package io.millpond;

import static io.millpond.PoolConfig.NEVER;
import static io.millpond.testing.Rig.PATIENCE;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millpond.testing.BackEnd;
import io.millpond.testing.Borrower;
import io.millpond.testing.Events;
import io.millpond.testing.Held;
import io.millpond.testing.Jvm;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import io.millpond.testing.Way;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.agrona.concurrent.AgentRunner;
import org.agrona.concurrent.SleepingMillisIdleStrategy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Where a pool's own work runs: the housekeeper and the executor. */
class HousekeeperTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final Housekeeper manual = rig.time.housekeeper;

    @Test
    void hooksRunOnDaemonWorkersWithTheOpenersClassLoader() throws Exception {
        Set<String> places = ConcurrentHashMap.newKeySet();
        ClassLoader usual = Thread.currentThread().getContextClassLoader();
        ClassLoader application = new ClassLoader(usual) {};
        Lifecycle.Action<Resource> note = resource -> {
            Thread thread = Thread.currentThread();
            boolean loads = thread.getContextClassLoader() == application;
            places.add(thread.getName().replaceAll("-\\d+", "") + " " + thread.isDaemon() + " " + loads);
        };
        rig.backEnd.onCreate(note);
        rig.backEnd.onValidate(note);
        rig.backEnd.onDestroy(note);
        Thread.currentThread().setContextClassLoader(application);
        Borrower pool = rig.open(
                Way.LEASE,
                lifecycle -> lifecycle.validate(rig.backEnd::validate),
                rig.time.configWithWorkers().maxSize(1));
        Thread.currentThread().setContextClassLoader(usual);

        rig.time.pass(ofSeconds(1));
        pool.hold().invalidate();
        pool.hold().release();
        pool.pool.close();

        assertThat(rig.backEnd.made().get(0).checks()).isEqualTo(1);
        assertThat(places).containsExactly("millpond-worker true true");
    }

    @Test
    void aDedicatedHousekeeperHasOneThreadWhileItHasPools() {
        List<Thread> threads = new CopyOnWriteArrayList<>();
        Housekeeper dedicated = Housekeeper.dedicated(task -> {
            threads.add(new Thread(task));
            return threads.get(threads.size() - 1);
        });
        PoolConfig.Builder config = PoolConfig.builder().housekeeper(dedicated).maxSize(1);
        assertThat(threads).isEmpty();
        for (int life = 1; life <= 2; life++) {
            Pool<Resource> first = rig.open(new BackEnd(), config);
            Pool<Resource> second = rig.open(new BackEnd(), config);
            first.close();
            Held loan = rig.hold(second);

            assertThat(rig.failure(second.acquireAsync(ofMillis(1)))).isInstanceOf(PoolTimeoutException.class);

            assertThat(threads).hasSize(life).allMatch(Thread::isDaemon);
            loan.release();
            second.close();
            rig.await("the thread to end", () -> threads.stream().noneMatch(Thread::isAlive));
        }
    }

    @Test
    void onlyAManualHousekeeperCanBeDriven() {
        assertThatIllegalStateException()
                .isThrownBy(Housekeeper.shared()::doWork)
                .withMessageContaining("manual()");
    }

    @Test
    void aManualHousekeeperRunsAsAnAgent() {
        Housekeeper agent = Housekeeper.manual();
        Queue<Throwable> errors = new ConcurrentLinkedQueue<>();
        Pool<Resource> pool = rig.open(PoolConfig.builder().housekeeper(agent).maxSize(1));
        try (AgentRunner runner = new AgentRunner(new SleepingMillisIdleStrategy(1), errors::add, null, agent)) {
            AgentRunner.startOnThread(runner);

            rig.hold(pool).invalidate();
            rig.hold(pool).release();
        }

        pool.close();

        assertThat(errors).isEmpty();
        assertThat(rig.backEnd.made()).hasSize(2).allMatch(Resource::isDestroyed);
    }

    @ParameterizedTest
    @EnumSource(names = {"LEASE", "TICKET", "KEYED"})
    void loansThatEndAfterTheLoopHasStoppedAndThePoolClosedAreStillDestroyed(Way way) throws Exception {
        Borrower pool = rig.open(way, rig.time.configWithWorkers().maxSize(3));
        pool.acquire().release();
        List<Held> loans = List.of(pool.acquire(), pool.acquire());
        CompletableFuture<Void> done = pool.pool.shutdown();

        pool.pool.close();
        assertThat(rig.backEnd.occupied()).isEqualTo(2);
        loans.get(0).release();
        loans.get(1).invalidate();

        done.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        assertThat(rig.backEnd.occupied()).isZero();
    }

    @Test
    void anAsyncWaiterFailsWhenThePoolClosesAfterTheLoopHasStopped() {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(1));
        rig.hold(pool);
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync(NEVER);

        pool.close();

        assertThat(waiter).isCompletedExceptionally();
    }

    @Test
    void doWorkReturnsZeroAndAllocatesNothingWhenThereIsNothingToDo() throws Exception {
        Pool<Resource> pool =
                rig.open(rig.backEnd.validating(), rig.time.config().keepalive(NEVER));
        rig.hold(pool);
        rig.time.pass(ofSeconds(2));
        assertThat(manual.doWork()).isZero();
        Duration step = ofMillis(1);

        // Five seconds of each run include the sweeps that find nothing to do.
        long bytes = Jvm.bytesAllocatedBy(() -> {
            for (int cycle = 0; cycle < 5_000; cycle++) {
                rig.time.clock.advance(step);
                manual.doWork();
            }
        });

        assertThat(bytes).isZero();
    }

    @Test
    void eachDoWorkIsBoundedHoweverMuchIsDue() {
        Pool<Resource> pool = rig.open(rig.time.config().minIdle(0).initialSize(10_000));
        Pool<Resource> crowded = rig.open(new BackEnd(), rig.time.config().maxSize(1));
        rig.hold(crowded);
        List<CompletableFuture<Lease<Resource>>> waiters =
                Stream.generate(crowded::acquireAsync).limit(10_000).toList();
        rig.time.settle();
        Supplier<Integer> left = () -> pool.stats().total() + crowded.stats().waiting();

        rig.time.clock.advance(ofMinutes(6));

        for (int step = 0; step < 5; step++) {
            int before = left.get();
            assertThat(manual.doWork()).isPositive();
            assertThat(before - left.get()).isBetween(1, 2_500);
        }
        rig.time.settle();
        assertThat(left.get()).isZero();
        assertThat(waiters).allMatch(CompletableFuture::isCompletedExceptionally);
        pool.close();
    }

    @Test
    void withAManualHousekeeperAndAnExecutorNoThreadIsStarted() throws Exception {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Set<Thread> seen = ConcurrentHashMap.newKeySet();
        Lifecycle.Action<Resource> note = resource -> seen.add(Thread.currentThread());
        rig.backEnd.onCreate(note);
        rig.backEnd.onValidate(note);
        rig.backEnd.onDestroy(note);
        Pool<Resource> pool = rig.open(
                rig.backEnd.validating(),
                rig.time.config().maxSize(2).statusInterval(ofMinutes(1)).listener(new Events()));

        rig.hold(pool, 2).get(0).invalidate();
        rig.time.pass(ofHours(1));
        Set<Thread> during = Thread.getAllStackTraces().keySet();
        pool.close(Duration.ZERO);

        assertThat(seen).containsExactly(Thread.currentThread());
        assertThat(during)
                .filteredOn(thread -> thread.getName().startsWith("millpond"))
                .isSubsetOf(before);
    }

    @Test
    void aReleaseAndAMissRunNoHookEvenUnderASameThreadExecutor() {
        Events events = new Events();
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(3).minIdle(0).listener(events));
        List<Held> loans = rig.hold(pool, 2);
        rig.time.settle();
        events.lines.clear();
        assertThat(pool.tryAcquire()).isNull();
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync();

        loans.get(0).release();
        loans.get(1).invalidate();

        assertThat(waiter).isNotDone();
        assertThat(events.lines).isEmpty();
        assertThat(rig.backEnd.living()).hasSize(2);
        rig.result(waiter).close();
    }

    @ParameterizedTest
    @EnumSource
    void aPoolLosesNothingWhileItsExecutorRejectsWork(Way way) {
        AtomicBoolean rejecting = new AtomicBoolean();
        Events events = new Events();
        Executor executor = task -> {
            if (rejecting.get()) {
                throw new RejectedExecutionException();
            }
            task.run();
        };
        Borrower pool = rig.open(
                way,
                lifecycle -> lifecycle.validate(rig.backEnd::validate),
                rig.time.config().maxSize(3).minIdle(2).executor(executor).listener(events));
        Held loan = pool.hold();
        rejecting.set(true);
        loan.invalidate();
        rig.time.pass(ofSeconds(2));
        CompletableFuture<Held> waiter = pool.request(NEVER);
        rig.time.pass(ofSeconds(2));

        rejecting.set(false);
        rig.time.pass(ofSeconds(4));

        rig.result(waiter).release();
        assertThat(loan.resource.isDestroyed()).isTrue();
        assertThat(events.lines).contains("executor threw");
    }

    @Test
    void aFuturesDeadlineHoldsWhileTheExecutorRejectsWork() {
        ExecutorService executor = Executors.newSingleThreadExecutor();
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(1).executor(executor));
        rig.hold(pool);
        executor.shutdown();
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync(ofMillis(100));

        rig.time.pass(ofSeconds(1));

        assertThat(rig.failure(waiter)).isInstanceOf(PoolTimeoutException.class);
        pool.close();
    }

    @Test
    void openFailsWithTheCauseIfTheExecutorRejectsEverything() {
        ExecutorService executor = Executors.newSingleThreadExecutor();
        executor.shutdown();

        assertThatThrownBy(() -> rig.open(PoolConfig.builder().executor(executor)))
                .isInstanceOf(PoolUnavailableException.class)
                .hasCauseInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void resourcesAreDestroyedEvenIfTheExecutorWasShutDownFirst() {
        ExecutorService executor = Executors.newSingleThreadExecutor();
        Pool<Resource> pool = rig.open(PoolConfig.builder().executor(executor));
        executor.shutdown();

        pool.close();

        assertThat(rig.backEnd.made()).hasSize(5).allMatch(Resource::isDestroyed);
    }

    @Test
    void callsThatWaitInABusyExecutorsQueueLoseNothing() {
        Pool<Resource> pool =
                rig.open(rig.backEnd.validating(), rig.time.config().maxSize(2));
        rig.time.delayWork(ofSeconds(45));
        rig.hold(pool).invalidate();

        rig.time.pass(ofMinutes(3));
        rig.time.delayWork(Duration.ZERO);
        rig.time.pass(ofSeconds(5));

        assertThat(pool.stats().idle()).isEqualTo(2);
        assertThat(pool.stats().healthy()).isTrue();
    }

    @Test
    void aHousekeeperWhoseFactoryFailsOpensNoPoolAndCanBeUsedLater() {
        AtomicBoolean failing = new AtomicBoolean(true);
        Housekeeper dedicated = Housekeeper.dedicated(task -> failing.get() ? null : new Thread(task));
        PoolConfig.Builder config = PoolConfig.builder().housekeeper(dedicated).maxSize(1);
        assertThatThrownBy(() -> rig.open(config)).hasMessageContaining("factory");
        assertThat(rig.backEnd.attempts()).isZero();
        failing.set(false);

        Pool<Resource> pool = rig.open(config);

        rig.hold(pool).invalidate();
        rig.await("the replacement", () -> rig.backEnd.attempts() == 2);
    }

    @Test
    void theHousekeeperGoesQuietSoonAfterTheLastWaiterLeaves() throws Exception {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(1));
        pool.acquire().close();
        rig.releaseLater(Held.of(pool.acquire()));
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync(ofMillis(5));
        rig.time.pass(ofMillis(20), ofMillis(1), () -> {});
        assertThat(waiter).isCompletedExceptionally();

        for (int cycle = 0; cycle < 100; cycle++) {
            rig.time.clock.advance(ofMillis(1));
            assertThat(manual.doWork()).isZero();
        }
    }

    @Test
    void aRejectedDestroyIsOfferedAgainAfterTenMillisecondsUnprompted() {
        AtomicBoolean rejects = new AtomicBoolean();
        Pool<Resource> pool = rig.open(rig.time.config().minIdle(0).executor(job -> {
            if (rejects.get()) {
                throw new RejectedExecutionException();
            }
            job.run();
        }));
        Held loan = rig.hold(pool);
        rig.time.pass(ofMillis(100));
        rejects.set(true);
        loan.invalidate();
        rig.time.settle();
        rejects.set(false);

        rig.time.jump(ofMillis(9));
        assertThat(loan.resource.isDestroyed()).isFalse();
        rig.time.jump(ofMillis(1));
        assertThat(loan.resource.isDestroyed()).isTrue();
    }
}
