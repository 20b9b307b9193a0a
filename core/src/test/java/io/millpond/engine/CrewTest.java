package io.millpond.engine;

import static io.millpond.testing.Rig.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.testing.Hang;
import io.millpond.testing.Rig;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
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
}
