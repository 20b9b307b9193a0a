package io.millpond.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimingTest {
    @Test
    void aBucketIncludesItsBoundAndTheLastHasNone() {
        Timing timing = new Timing();
        long bound = 10 * Time.MICROSECOND;
        for (int bucket = 0; bucket < Timing.BUCKETS - 1; bucket++, bound *= 10) {
            assertThat(Timing.boundOf(bucket)).isEqualTo(bound);
            timing.record(bound);
            timing.record(bound + 1);
        }
        timing.record(Time.NEVER);

        assertThat(Timing.boundOf(Timing.BUCKETS - 1)).isEqualTo(Time.NEVER);
        assertThat(IntStream.range(0, Timing.BUCKETS).mapToLong(timing.sample()::countUpTo))
                .containsExactly(1L, 3L, 5L, 7L, 9L, 11L, 13L, 15L);
    }

    @Test
    void samplesAddUp() {
        Timing first = new Timing();
        Timing second = new Timing();
        first.record(3);
        second.record(4);

        Timing.Sample sum = first.sample().plus(second.sample());

        assertThat(sum.countUpTo(0)).isEqualTo(2);
        assertThat(sum.totalNanos()).isEqualTo(7);
        assertThat(sum.longest()).isEqualTo(4);
    }

    @Test
    void aSpanEndsWhereItShouldOrNever() {
        assertThat(Time.after(5, 0)).isEqualTo(5);
        assertThat(Time.after(5, 2)).isEqualTo(7);
        assertThat(Time.after(5, Time.NEVER - 1)).isEqualTo(Time.NEVER);
    }
}
