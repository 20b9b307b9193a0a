package io.millpond;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Durations are read as people write them, or refused by name. */
class DurationsTest {
    private static Duration parse(String text) {
        return PoolConfig.parseDuration("keepalive", text);
    }

    @ParameterizedTest
    @CsvSource({
        "500ms, PT0.5S",
        "30s, PT30S",
        "PT30S, PT30S",
        "1.5 h, PT1H30M",
        "2d, PT48H",
        "250\u00b5s, PT0.00025S",
        "0ms, PT0S",
        "p1dt1m, PT24H1M"
    })
    void commonFormsAreRead(String text, Duration expected) {
        assertThat(parse(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"30", " 0 ", "30000", "1.5", "-1"})
    void aBareNumberIsRefusedWithAdvice(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> parse(text))
                .withMessageContainingAll("keepalive", "unit", text.strip() + "ms");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "s",
                "1,5s",
                "1m30s",
                "3 weeks",
                "0.5ns",
                "9999999999999999999d",
                "P1M",
                "30s # half a minute",
                "1e3ms"
            })
    void whatCannotBeReadExactlyIsRefused(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> parse(text))
                .withMessageContainingAll("keepalive", '"' + text + '"');
    }

    @Test
    void anyAmountInAnyUnitCaseAndSpacingIsReadExactly() {
        List<Map.Entry<String, Duration>> units = List.of(
                Map.entry("ns", ofNanos(1)),
                Map.entry("us", ofNanos(1_000)),
                Map.entry("millis", ofMillis(1)),
                Map.entry("sec", ofSeconds(1)),
                Map.entry("m", ofMinutes(1)),
                Map.entry("hours", ofHours(1)),
                Map.entry("d", ofDays(1)));
        Random random = new Random(1);
        for (int sample = 0; sample < 2_000; sample++) {
            Map.Entry<String, Duration> unit = units.get(random.nextInt(units.size()));
            int amount = random.nextInt(100_000);
            String name = random.nextBoolean() ? unit.getKey() : unit.getKey().toUpperCase(Locale.ROOT);
            String space = " \t".substring(random.nextInt(3));
            Duration expected = unit.getValue().multipliedBy(amount);

            assertThat(parse(space + amount + space + name + space)).isEqualTo(expected);
            assertThat(parse(expected.toString())).isEqualTo(expected);
        }
    }

    @Test
    void anyTextIsEitherReadOrRefusedByNameInOneLine() {
        String alphabet = "0123456789999.,+-  \nPTDHMSsmnd";
        Random random = new Random(2);
        for (int sample = 0; sample < 3_000; sample++) {
            String text = random.ints(random.nextInt(8), 0, alphabet.length())
                    .mapToObj(index -> alphabet.substring(index, index + 1))
                    .collect(Collectors.joining());

            Throwable refusal = catchThrowable(() -> parse(text));

            if (refusal != null) {
                assertThat(refusal).as(text).isExactlyInstanceOf(IllegalArgumentException.class);
                assertThat(refusal.getMessage()).startsWith("keepalive ").doesNotContain("\n");
            }
        }
    }
}
