package io.millpond.bench.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class CrowdTest {
    private final IOException failure = new IOException("refused");

    @Test
    void aCallerThatWaitsOutTheRunShowsAsStarvedWithItsWholeWait() throws Exception {
        long runNanos = 5_000_000;
        AtomicReference<Thread> greedy = new AtomicReference<>();

        new Crowd(2)
                .run(
                        Thread::new,
                        () -> {
                            if (greedy.compareAndSet(null, Thread.currentThread())) {
                                return System::nanoTime;
                            }
                            return () -> {
                                greedy.get().join();
                                return System.nanoTime();
                            };
                        },
                        runNanos);

        assertThat(Figures.published().get(Figure.STARVED)).isGreaterThanOrEqualTo(1);
        assertThat(Figures.published().get(Figure.FAIRNESS)).isLessThanOrEqualTo(0.5);
        assertThat(Figures.published().get(Figure.WORST)).isGreaterThanOrEqualTo((double) runNanos);
    }

    @Test
    void aCallerThatCannotStartFailsTheRun() {
        assertThatThrownBy(() -> new Crowd(3)
                        .run(
                                Thread::new,
                                () -> {
                                    throw failure;
                                },
                                0))
                .hasCause(failure);
    }

    @Test
    void aFailedCallFailsTheRun() {
        assertThatThrownBy(() -> new Crowd(3)
                        .run(
                                Thread::new,
                                () -> () -> {
                                    throw failure;
                                },
                                0))
                .hasCause(failure);
    }
}
