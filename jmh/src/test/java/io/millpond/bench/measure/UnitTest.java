package io.millpond.bench.measure;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnitTest {
    @ParameterizedTest
    @CsvSource({
        "PER_SECOND, 173456789, 173 M/s",
        "PER_SECOND, 999600, 1 M/s",
        "PER_SECOND, 41230, 41.2 k/s",
        "NANOS, 5.78, 5.8 ns",
        "NANOS, 3900000, 3.9 ms",
        "NANOS, 7500000000000, 7500 s",
        "BYTES, 0.049, 0 B",
        "BYTES, 0.051, 0.1 B",
        "PERCENT, 0.2, 0.20%"
    })
    void valuesAreWrittenToThreeDigits(Unit unit, double value, String text) {
        assertThat(unit.format(value)).isEqualTo(text);
    }
}
