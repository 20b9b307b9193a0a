package io.millpond.engine;

import static io.millpond.testing.Rig.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millpond.testing.Hang;
import io.millpond.testing.Rig;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CrewTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void aBurstQueuesInOrderBehindAFewThreads() {
        Queue<Runnable> threads = new ArrayDeque<>();
        Crew crew = new Crew(threads::add);
        List<Integer> done = new ArrayList<>();

        IntStream.range(0, 10_000).forEach(job -> crew.execute(() -> done.add(job)));

        assertThat(threads).hasSizeLessThan(300);
        threads.remove().run();
        assertThat(done).hasSizeGreaterThan(9_700).isSorted();
        threads.forEach(Runnable::run);
        assertThat(done).hasSize(10_000).doesNotHaveDuplicates();
    }

    @Test
    void aJobBehindHundredsOfHungOnesStillRuns() {
        Crew crew = new Crew(job -> rig.start(job::run));
        Hang hang = rig.hang();
        CompletableFuture<Void> done = new CompletableFuture<>();

        IntStream.range(0, 300).forEach(job -> crew.execute(hang::here));
        crew.execute(() -> done.complete(null));

        assertThat(done).succeedsWithin(PATIENCE);
    }

    @Test
    void aJobGivesBackItsPlaceWhetherItEndsThrowsOrGetsNoThread() {
        Queue<Runnable> threads = new ArrayDeque<>();
        AtomicBoolean refuses = new AtomicBoolean();
        Crew crew = new Crew(thread -> {
            if (refuses.get()) {
                throw new RejectedExecutionException();
            }
            threads.add(thread);
        });
        crew.execute(() -> {});
        threads.remove().run();
        crew.execute(() -> {
            throw new IllegalStateException();
        });
        assertThatThrownBy(threads.remove()::run).isInstanceOf(IllegalStateException.class);
        refuses.set(true);
        assertThatThrownBy(() -> crew.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
        refuses.set(false);

        IntStream.range(0, 300).forEach(job -> crew.execute(() -> {}));

        assertThat(threads).hasSize(256 + 1);
    }

    @Test
    void theAllowanceDoublesAtEachReviewOfStuckJobsAndFallsBackAfterwards() {
        List<Runnable> threads = new ArrayList<>();
        AtomicBoolean unstuck = new AtomicBoolean();
        Crew crew = new Crew(thread -> {
            threads.add(thread);
            if (threads.size() == 1 + 2048 && !unstuck.getAndSet(true)) {
                threads.remove(0).run();
            }
        });
        IntStream.range(0, 4000).forEach(job -> crew.execute(() -> {}));
        Runnable supervisor = threads.get(256);

        supervisor.run();

        assertThat(threads).hasSize(2048);
        threads.remove(supervisor);
        threads.forEach(Runnable::run);
        threads.clear();
        IntStream.range(0, 300).forEach(job -> crew.execute(() -> {}));
        assertThat(threads).hasSize(256 + 1);
    }

    @Test
    void noThreadIsAddedAtAReviewByWhichHalfTheJobsHaveFinished() {
        List<Runnable> threads = new ArrayList<>();
        AtomicReference<Executor> starter = new AtomicReference<>(threads::add);
        Crew crew = new Crew(thread -> starter.get().execute(thread));
        Hang hang = rig.hang();
        IntStream.range(0, 256 + 127).forEach(job -> crew.execute(() -> {}));
        crew.execute(hang::here);
        crew.execute(() -> {});
        rig.start(threads.get(0)::run);
        rig.await("one thread to finish 128 jobs", () -> hang.arrivals() == 1);
        starter.set(Runnable::run);
        long startedAt = System.nanoTime();

        Thread supervisor = rig.start(threads.get(256)::run);
        rig.await("the backlog to go", () -> !supervisor.isAlive());

        assertThat(Duration.ofNanos(System.nanoTime() - startedAt))
                .as("the time until the last job got a thread")
                .isGreaterThanOrEqualTo(Duration.ofMillis(200));
    }

    @Test
    void aRaisedAllowanceLastsWhileTheStuckJobsDo() {
        List<Runnable> threads = new ArrayList<>();
        Crew crew = new Crew(thread -> {
            threads.add(thread);
            if (threads.size() == 256 + 2) {
                thread.run();
            }
        });
        IntStream.range(0, 256 + 1).forEach(job -> crew.execute(() -> {}));
        threads.get(256).run();
        threads.clear();

        IntStream.range(0, 10).forEach(job -> crew.execute(() -> {}));

        assertThat(threads).hasSize(10);
    }
}
