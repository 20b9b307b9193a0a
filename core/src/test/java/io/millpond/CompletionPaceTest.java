package io.millpond;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When slow callbacks earn another worker. The test's thread plays every worker, and time passes in the callbacks. */
class CompletionPaceTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final Queue<Runnable> workers = new ArrayDeque<>();
    private Executor executor = Runnable::run;

    /** Serves many futures at once, and runs their callbacks on the one worker that this asks for. */
    private void completeMany(Runnable callback) {
        Pool<Resource> pool = rig.open(
                rig.time.config().maxSize(40).minIdle(40).initialSize(40).executor(job -> executor.execute(job)));
        pool.suspend();
        List<CompletableFuture<?>> callbacks = new ArrayList<>();
        for (int caller = 0; caller < 40; caller++) {
            callbacks.add(pool.acquireAsync(Rig.PATIENCE).thenAccept(lease -> {
                lease.close();
                callback.run();
            }));
        }
        rig.time.settle();
        executor = workers::add;
        pool.resume();
        rig.time.settle();
        assertThat(workers).hasSize(1);

        workers.remove().run();

        executor = Runnable::run;
        workers.forEach(Runnable::run);
        assertThat(callbacks).allMatch(done -> done.isDone() && !done.isCompletedExceptionally());
    }

    @ParameterizedTest
    @CsvSource({"125, 0", "250, 1"})
    void onlyAQueueThatMovesSlowlyGetsAnotherWorker(long microsPerCallback, int extraWorkers) {
        completeMany(() -> rig.time.jump(ofNanos(1000 * microsPerCallback)));

        assertThat(workers).hasSize(extraWorkers);
    }

    @Test
    void blockedWorkersAreDoubledAndEachDoublingTakesLongerToEarn() {
        List<String> doublings = new ArrayList<>();

        completeMany(() -> {
            if (workers.isEmpty() && doublings.size() < 5) {
                int millis = 0;
                for (; workers.isEmpty() && millis < 100; millis++) {
                    rig.time.jump(ofMillis(1));
                }
                doublings.add(workers.size() + " after " + millis + " ms");
            }
            if (!workers.isEmpty()) {
                workers.remove().run();
            }
        });

        assertThat(doublings)
                .containsExactly("1 after 1 ms", "2 after 1 ms", "4 after 2 ms", "8 after 3 ms", "16 after 10 ms");
    }
}
