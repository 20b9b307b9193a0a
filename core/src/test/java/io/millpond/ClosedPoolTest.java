package io.millpond;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A pool that is shut down and its housekeeper let go of each other. */
class ClosedPoolTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final Queue<Runnable> jobs = new ArrayDeque<>();
    private Executor executor = Runnable::run;

    private PoolConfig.Builder lazy() {
        return rig.time.config().maxSize(1).minIdle(0).executor(job -> executor.execute(job));
    }

    private void runHeldJobs() {
        executor = Runnable::run;
        while (!jobs.isEmpty()) {
            jobs.remove().run();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLateResourceIsDestroyedWithoutTheHousekeeper(boolean comesAfterTheEnd) throws Exception {
        CompletableFuture<Resource> late = new CompletableFuture<>();
        Pool<Resource> pool = rig.open(Lifecycle.ofAsync(() -> late, rig.backEnd::destroy), lazy());
        assertThat(pool.tryAcquire()).isNull();
        rig.time.settle();
        rig.time.jump(ofSeconds(30));
        executor = jobs::add;
        CompletableFuture<Void> done = pool.shutdown();
        if (comesAfterTheEnd) {
            runHeldJobs();
        }

        late.complete(rig.backEnd.create(""));
        runHeldJobs();

        assertThat(done).isCompleted();
        assertThat(rig.backEnd.living()).isEmpty();
        assertThat(pool.stats().destroyed()).isEqualTo(1);
    }

    @Test
    void aShutdownEndsWithoutTheHousekeeperOnceTheLastFutureIsFailed() {
        Pool<Resource> pool = rig.open(lazy());
        pool.suspend();
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync();
        executor = jobs::add;

        CompletableFuture<Void> done = pool.shutdown();
        runHeldJobs();

        assertThat(waiter).isCompletedExceptionally();
        assertThat(done).isCompleted();
    }

    @Test
    void aHousekeeperThatServesOtherPoolsDoesNotKeepAClosedOne() {
        rig.open(lazy());
        WeakReference<PoolListener> listener = openAndClose();

        rig.time.pass(ofSeconds(5));

        rig.awaitCollection("the closed pool's listener", List.of(listener), 0);
    }

    private WeakReference<PoolListener> openAndClose() {
        PoolListener listener = new PoolListener() {};
        Pool<Resource> pool =
                Pool.open(rig.backEnd.plain(), lazy().listener(listener).build());
        rig.time.settle();
        pool.close();
        return new WeakReference<>(listener);
    }
}
