package io.millpond.bench.measure;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class CrowdTest {
    private final IOException failure = new IOException("refused");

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
