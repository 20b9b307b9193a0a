package io.millpond;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.testing.Held;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How much background work a pool starts at once, and how soon. */
class UpkeepPaceTest {
    private static final Executor REJECTING = job -> {
        throw new RejectedExecutionException();
    };

    @RegisterExtension
    final Rig rig = new Rig();

    private final Deque<Runnable> jobs = new ArrayDeque<>();
    private Executor executor = Runnable::run;

    private PoolConfig.Builder sized(int size) {
        return rig.time.config().maxSize(size).minIdle(size).initialSize(size).executor(job -> executor.execute(job));
    }

    /** Runs the jobs that were held back, and returns how many there were. */
    private int runHeldJobs() {
        executor = Runnable::run;
        jobs.forEach(Runnable::run);
        return jobs.size();
    }

    @ParameterizedTest
    @CsvSource({"8, 2", "48, 8"})
    void keepaliveTakesAQuarterOfThePoolAndAtMostEight(int size, int checks) {
        rig.open(rig.backEnd.validating(), sized(size).keepalive(ofSeconds(2)));
        rig.time.settle();
        executor = jobs::add;

        rig.time.jump(ofSeconds(5));

        assertThat(runHeldJobs()).isEqualTo(checks);
    }

    @Test
    void expiryTakesAnEighthOfThePool() {
        Pool<Resource> pool = rig.open(sized(20).maxLifetime(ofSeconds(60)));
        rig.time.settle();
        executor = jobs::add;

        rig.time.jump(ofSeconds(61));

        int destroying = pool.stats().destroying();
        runHeldJobs();
        assertThat(destroying).isEqualTo(2);
    }

    @Test
    void atMostSixteenDestroysRunAtOnce() {
        Pool<Resource> pool = rig.open(sized(20));
        rig.time.settle();
        executor = jobs::add;

        pool.refresh();
        rig.time.settle();

        assertThat(runHeldJobs()).isEqualTo(16);
    }

    @Test
    void aRejectingExecutorIsReportedOncePerSpell() {
        List<String> failedHooks = new ArrayList<>();
        Pool<Resource> pool = rig.open(sized(1).listener(new PoolListener() {
            @Override
            public void onHookFailed(String name, String hook, Throwable failure) {
                failedHooks.add(hook);
            }
        }));

        for (int spell = 1; spell <= 2; spell++) {
            Held loan = rig.hold(pool);
            executor = REJECTING;
            loan.invalidate();
            rig.time.pass(ofMillis(100));
            executor = Runnable::run;
            rig.time.pass(ofSeconds(2));

            assertThat(failedHooks).hasSize(spell);
        }
    }

    @Test
    void aRejectedCreateCountsAsFailedAtOnce() {
        Pool<Resource> pool = rig.open(sized(1).minIdle(0).initialSize(0));
        rig.time.settle();
        executor = REJECTING;

        assertThat(pool.tryAcquire()).isNull();
        rig.time.settle();

        executor = Runnable::run;
        assertThat(pool.stats().createFailures()).isEqualTo(1);
    }

    @Test
    void aDeadlineBeforeTheNextTickIsKept() {
        Pool<Resource> pool = rig.open(sized(1));
        rig.hold(pool);
        CompletableFuture<Lease<Resource>> patient = pool.acquireAsync(ofSeconds(60));
        rig.time.settle();
        CompletableFuture<Lease<Resource>> hasty = pool.acquireAsync(ofMillis(1).dividedBy(4));

        rig.time.jump(ofMillis(1).dividedBy(4));

        patient.cancel(false);
        assertThat(hasty).isCompletedExceptionally();
    }

    @Test
    void aKeyWaitsForOneSlowDonationBeforeItAsksForAnother() {
        KeyedPool<Object, Resource> pool =
                rig.openKeyed(rig.time.config().maxSize(4).minIdle(0), 4);
        List.of(rig.hold(pool, "a"), rig.hold(pool, "a"), rig.hold(pool, "a"), rig.hold(pool, "a"))
                .forEach(Held::release);
        rig.time.delayWork(ofMillis(100));
        CompletableFuture<Void> caller = pool.acquireAsync("b", ofSeconds(60)).thenAccept(Lease::close);
        rig.time.pass(ofSeconds(1), ofMillis(5), () -> {});
        CompletableFuture<Void> later = pool.acquireAsync("c", ofSeconds(60)).thenAccept(Lease::close);
        rig.time.pass(ofSeconds(1), ofMillis(5), () -> {});

        assertThat(List.of(caller, later)).allMatch(CompletableFuture::isDone);
        assertThat(pool.stats().destroyed()).isEqualTo(2);
    }

    @Test
    void aRejectedJobIsOfferedAgainEveryTenMilliseconds() {
        Held loan = rig.hold(rig.open(sized(1)));
        rig.time.pass(ofMillis(100));
        List<Runnable> offers = new ArrayList<>();
        executor = job -> {
            offers.add(job);
            REJECTING.execute(job);
        };

        loan.invalidate();
        rig.time.pass(ofMillis(35), ofMillis(1), () -> {});
        executor = Runnable::run;

        assertThat(Collections.frequency(offers, offers.get(0))).isEqualTo(4);
    }

    @Test
    void aRetryThatAWorkerSchedulesComesOnTimeThoughNoOneWaits() {
        Pool<Resource> pool = rig.open(sized(1).minIdle(0).initialSize(0));
        rig.backEnd.goDown();
        executor = jobs::add;
        assertThat(pool.tryAcquire()).isNull();
        rig.time.settle();

        // Only the creates run, so that no notice of their failures wakes the housekeeper.
        for (int failure = 0; failure < 2; failure++) {
            jobs.removeLast().run();
            rig.time.settle();
            rig.time.jump(ofMillis(20));
        }
        int creating = pool.stats().creating();
        runHeldJobs();

        assertThat(creating).isEqualTo(1);
    }

    @Test
    void aCreateThatIsRejectedOnlyAfterCallTimeoutDoesNotStayHung() throws Exception {
        Pool<Resource> pool = rig.open(sized(1).minIdle(0).initialSize(0));
        executor = job -> {
            executor = Runnable::run;
            rig.time.jump(ofSeconds(30));
            rig.time.jump(ofSeconds(1));
            REJECTING.execute(job);
        };

        pool.acquire(ofSeconds(60)).close();

        assertThat(pool.stats().hungCalls()).isEqualTo(1);
        assertThat(pool.stats().hung()).isZero();
    }

    @Test
    void aSlowStartLetsTheHousekeeperRestAndDoesNotWaitForAKeepalive() {
        rig.backEnd.onCreate(resource -> {
            if (resource.id == 2) {
                executor = jobs::add;
                rig.time.jump(ofSeconds(3));
            }
        });

        Pool<Resource> pool = rig.open(
                rig.backEnd.validating(), sized(2).maxConcurrentCreates(1).keepalive(ofSeconds(2)));

        assertThat(runHeldJobs()).isEqualTo(1);
        assertThat(pool.stats().createFailures()).isZero();
        assertThat(rig.backEnd.made().get(0).checks()).isEqualTo(1);
    }
}
