package io.millpond.bench.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SharesTest {
    @Test
    void jainIndexRunsFromOneOverNToOne() {
        assertThat(Shares.jainIndex(7, 7, 7, 7)).isEqualTo(1);
        assertThat(Shares.jainIndex(7, 7, 0, 0)).isEqualTo(0.5);
        assertThat(Shares.jainIndex(7, 0, 0, 0)).isEqualTo(0.25);
        assertThat(Shares.jainIndex(1, 2, 3)).isCloseTo(36.0 / 42, within(1e-12));
        assertThat(Shares.jainIndex(0, 0)).isZero();
    }

    @Test
    void jainIndexDoesNotDependOnScaleEvenWhenSquaresOverflowALong() {
        Random random = new Random(1);
        for (int trial = 0; trial < 100; trial++) {
            long[] loans = random.longs(1 + random.nextInt(50), 1, 1000).toArray();
            long[] scaled = Arrays.stream(loans).map(count -> count << 40).toArray();

            assertThat(Shares.jainIndex(scaled)).isCloseTo(Shares.jainIndex(loans), within(1e-9));
        }
    }

    @Test
    void aCallerWithUnderAHundredthOfAnEqualShareIsStarved() {
        assertThat(Shares.starved(3981, 10, 9, 0)).isEqualTo(2);
        assertThat(Shares.starved(1, 1, 0)).isEqualTo(1);
        assertThat(Shares.starved(0, 0)).isEqualTo(2);
        assertThat(Shares.starved(5, 50)).isZero();
    }
}
