package io.millpond.bench;

import static java.util.stream.Collectors.joining;

import io.millpond.bench.plan.Entry;
import io.millpond.bench.plan.Row;
import io.millpond.bench.pools.Contender;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Function;

/** What the command line asks for. A name that matches nothing is refused with those that would. */
final class Selection {
    private static final int VIRTUAL_THREADS_JDK = 21;

    private final List<Row> rows;
    private final List<Entry> entries;

    /** An empty list of workloads or contenders means all of them. */
    Selection(List<Row> catalogue, List<String> workloads, List<String> contenders) {
        rows = pick(
                "workload",
                workloads,
                catalogue,
                Row::workload,
                (row, name) -> row.id().equals(name) || row.workload().equals(name));
        entries = pick(
                "contender in those workloads",
                contenders,
                rows.stream().flatMap(row -> row.entries().stream()).toList(),
                Entry::name,
                Entry::isPickedBy);
    }

    private Selection(List<Row> rows, List<Entry> entries) {
        this.rows = rows;
        this.entries = entries;
    }

    Selection withoutBaselines() {
        return new Selection(
                rows,
                entries.stream()
                        .filter(entry -> entry.contender().side() != Contender.Side.BASELINE)
                        .toList());
    }

    List<Row> rows() {
        return rows;
    }

    /** The entries to run in each row, without those that the JDK cannot run. */
    Map<Row, List<Entry>> runnableOn(int jdk) {
        Map<Row, List<Entry>> runnable = new LinkedHashMap<>();
        for (Row row : rows) {
            List<Entry> chosen = row.entries().stream()
                    .filter(entries::contains)
                    .filter(entry -> hasVirtualThreads(jdk)
                            || !(row.virtualThreads() || entry.contender().needsJdk21()))
                    .toList();
            if (!chosen.isEmpty()) {
                runnable.put(row, chosen);
            }
        }
        return runnable;
    }

    static boolean hasVirtualThreads(int jdk) {
        return jdk >= VIRTUAL_THREADS_JDK;
    }

    private static <T> List<T> pick(
            String what, List<String> typed, List<T> all, Function<T, String> label, BiPredicate<T, String> matches) {
        List<String> names = typed.stream()
                .map(name -> name.strip().toLowerCase(Locale.ROOT).replaceAll("[ _]", "-"))
                .toList();
        for (String name : names) {
            if (all.stream().noneMatch(item -> matches.test(item, name))) {
                throw new IllegalArgumentException("'%s' is not a %s. Choose from: %s."
                        .formatted(
                                name, what, all.stream().map(label).distinct().collect(joining(", "))));
            }
        }
        return all.stream()
                .filter(item -> names.isEmpty() || names.stream().anyMatch(name -> matches.test(item, name)))
                .toList();
    }
}
