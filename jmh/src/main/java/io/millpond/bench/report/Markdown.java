package io.millpond.bench.report;

import static java.util.stream.Collectors.joining;

import io.millpond.bench.measure.Figure;
import io.millpond.bench.plan.Entry;
import io.millpond.bench.plan.Outcome;
import io.millpond.bench.plan.Row;
import io.millpond.bench.plan.Score;
import io.millpond.bench.plan.Standings;
import java.util.ArrayList;
import java.util.List;

/** Writes results as Markdown. */
public final class Markdown {
    private static final String METHOD = """
            Every contender runs in JVMs of its own. Pools start full, except in burst. A figure is the median of all \
            iterations, but a peer's rate is that of its best fork. Contenders that could decide a target get more \
            forks than those far behind.

            Rates count all threads together. Garbage and CPU are the whole JVM's, so they include a pool's own \
            threads. Waits that end after the clock stops are counted, so a starved caller's wait is about as long as \
            the run. A starved caller got less than 1% of an equal share of the loans. Jain's index is 1 when all \
            callers got the same share.
            """;

    private Markdown() {}

    /** A whole page. {@code machine} says where the figures were measured. */
    public static String page(List<Standings> rows, String machine) {
        return String.join(
                "\n",
                "# Benchmarks\n",
                machine,
                "## Targets\n\nA ratio above 1 means that Millpond is better.\n",
                targets(rows),
                "![Rate by workload](" + Charts.RATES + ")\n",
                "![Wait by percentile](" + Charts.WAITS + ")\n",
                "## Workloads\n",
                details(rows),
                "## Method\n",
                METHOD,
                settings(rows));
    }

    /** One table with every ratio beside its target. */
    public static String targets(List<Standings> rows) {
        Table table = new Table(List.of("Workload", "Measure", "Millpond", "Against", "Ratio", "Target", "Result"));
        for (Standings standings : rows) {
            for (Outcome outcome : standings.outcomes()) {
                table.add(List.of(
                        standings.row().id(),
                        outcome.measure(),
                        outcome.ours(),
                        outcome.rival().isEmpty() ? "" : outcome.rival() + ", " + outcome.theirs(),
                        outcome.ratio(),
                        outcome.target(),
                        outcome.verdict().text()));
            }
        }
        return table.toString();
    }

    /** A table for each row, with every contender's figures. */
    public static String details(List<Standings> rows) {
        return rows.stream().map(Markdown::detail).collect(joining("\n"));
    }

    private static String detail(Standings standings) {
        Row row = standings.row();
        List<Figure> columns = row.kind().columns();
        Table table = new Table(
                line("Contender", columns.stream().map(Figure::heading).toList(), "Forks"));
        for (Score score : standings.scores()) {
            table.add(line(
                    score.entry().name(),
                    columns.stream().map(score::format).toList(),
                    Integer.toString(score.forks().size())));
        }
        return "### " + row.id() + "\n\n" + row.description() + ".\n\n" + table;
    }

    private static List<String> line(String first, List<String> middle, String last) {
        List<String> cells = new ArrayList<>(middle);
        cells.add(0, first);
        cells.add(last);
        return cells;
    }

    private static String settings(List<Standings> rows) {
        Table table = new Table(List.of("Contender", "Settings"));
        rows.stream()
                .flatMap(standings -> standings.scores().stream())
                .map(Score::entry)
                .map(Entry::contender)
                .distinct()
                .sorted()
                .forEach(contender -> table.add(List.of(contender.id(), contender.settings())));
        return table.toString();
    }
}
