package io.millpond.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.millpond.bench.plan.Catalogue;
import io.millpond.bench.plan.Entry;
import io.millpond.bench.plan.Row;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelectionTest {
    private final List<Row> catalogue = new Catalogue(2).rows();

    @Test
    void namesWorkAsPeopleTypeThem() {
        Selection selection = new Selection(catalogue, List.of("At rest", " window/64"), List.of());

        assertThat(selection.rows())
                .extracting(Row::id)
                .containsExactly("window/64", "at-rest/many-pools", "at-rest/huge-pool");
    }

    @Test
    void aContendersNamePicksItsVariants() {
        assertThat(names(new Selection(catalogue, List.of("lane"), List.of("stormpot")), 25))
                .containsExactly("stormpot-no-expiry", "stormpot-own-tap");
    }

    @Test
    void jdk17LeavesOutStormpotAndVirtualThreads() {
        assertThat(names(new Selection(catalogue, List.of("lane", "virtual", "one-shot"), List.of()), 17))
                .containsExactly("millpond-lane", "no-pool");
    }

    @Test
    void anUnknownNameIsRefusedWithTheChoices() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Selection(catalogue, List.of("cycel"), List.of()))
                .withMessageContainingAll("'cycel'", "cycle, nested");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Selection(catalogue, List.of("async"), List.of("stormpot")))
                .withMessageContainingAll("'stormpot'", "millpond, reactor");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 64})
    void everyEntryHasItsOwnResultsAndARealBenchmark(int cores) throws ClassNotFoundException {
        List<Row> rows = new Catalogue(cores).rows();

        assertThat(rows).extracting(Row::id).doesNotHaveDuplicates();
        for (Row row : rows) {
            assertThat(row.entries()).extracting(Entry::name).doesNotHaveDuplicates();
            for (Entry entry : row.entries()) {
                String benchmark = entry.job().benchmark();
                int dot = benchmark.lastIndexOf('.');
                assertThat(Class.forName(benchmark.substring(0, dot))).hasPublicMethods(benchmark.substring(dot + 1));
            }
        }
    }

    private static Stream<String> names(Selection selection, int jdk) {
        return selection.runnableOn(jdk).values().stream().flatMap(List::stream).map(Entry::name);
    }
}
