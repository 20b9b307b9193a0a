package io.millpond;

import static io.millpond.testing.Rig.PATIENCE;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.testing.Hang;
import io.millpond.testing.Jvm;
import io.millpond.testing.OwnCopy;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Threads stay while any pool is open, and closing the last one waits for them to end. */
@ExtendWith(OwnCopy.class)
class LastPoolTest {
    /** So many that waiting a second for each would outlast the test's patience. */
    private static final long MANY_CLOSES = PATIENCE.toSeconds() + 5;

    private static final Set<Thread.State> PAUSED_OR_ENDED =
            EnumSet.of(Thread.State.TIMED_WAITING, Thread.State.TERMINATED);

    private final Rig rig = new Rig();

    private Pool<Resource> openThreadless() {
        return Pool.open(rig.backEnd.plain(), rig.time.config().build());
    }

    /** Opens a pool whose housekeeper's thread cannot end until the test is over. */
    private void withStuckThread(Lifecycle.Action<Pool<Resource>> test) throws Exception {
        Hang hang = rig.hang();
        Housekeeper stuck = Housekeeper.dedicated(task -> new Thread(hang::here));
        try {
            test.accept(rig.open(rig.time.config().housekeeper(stuck)));
        } finally {
            hang.end();
        }
    }

    @Test
    void theLastCloseWaitsASecondForAThreadWithoutSpinningAndLaterOnesDoNot() throws Exception {
        withStuckThread(pool -> {
            openThreadless().close();
            long startedAt = System.nanoTime();
            long cpuBefore = Jvm.ownCpuNanos();

            pool.close();

            Duration waited = Duration.ofNanos(System.nanoTime() - startedAt);
            assertThat(waited).isGreaterThanOrEqualTo(ofSeconds(1));
            assertThat(Jvm.ownCpuNanos() - cpuBefore).isLessThan(waited.toNanos() / 2);
            rig.result(rig.spawn(() -> {
                for (int close = 0; close < MANY_CLOSES; close++) {
                    openThreadless().close();
                }
                return null;
            }));
        });
    }

    @Test
    void anInterruptDuringTheWaitForThreadsStaysSet() throws Exception {
        withStuckThread(pool -> {
            Thread.currentThread().interrupt();

            pool.close();

            assertThat(Thread.interrupted()).isTrue();
        });
    }

    @Test
    void openingAnotherPoolEndsTheWaitForThreads() throws Exception {
        withStuckThread(first -> rig.result(rig.spawn(() -> {
            Pool<Resource> last = first;
            for (int close = 0; close < MANY_CLOSES; close++) {
                Thread closer = rig.start(last::close);
                awaitPauseOrEnd(closer);
                last = openThreadless();
                closer.join();
            }
            return last.shutdown().join();
        })));
    }

    @Test
    void anIdleWorkerStaysUntilTheLastPoolCloses() throws Exception {
        Thread worker;
        try (Pool<Thread> pool = Pool.open(Lifecycle.of(Thread::currentThread, maker -> {}), PoolConfig.fixed(1))) {
            worker = pool.use(PATIENCE, maker -> maker);

            awaitPauseOrEnd(worker);

            assertThat(worker.isAlive()).isTrue();
        }

        // Less than an idle worker would stay by itself.
        worker.join(5_000);
        assertThat(worker.isAlive()).isFalse();
    }

    /** On a rig of its own, as only one thread may drive a simulation. */
    private static void awaitPauseOrEnd(Thread thread) {
        new Rig().await("a thread to pause or end", () -> PAUSED_OR_ENDED.contains(thread.getState()));
    }
}
