package io.millpond.bench;

import static java.util.stream.Collectors.joining;

import io.millpond.bench.measure.Figure;
import io.millpond.bench.plan.Effort;
import io.millpond.bench.plan.Entry;
import io.millpond.bench.plan.Row;
import io.millpond.bench.plan.Score;
import io.millpond.bench.plan.Standings;
import io.millpond.bench.report.Results;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.RunnerException;

/**
 * Runs rows in rounds of one fork each, so that a drift in the machine's speed falls on all contenders alike. After the
 * first round, only those that could change an outcome go on.
 */
final class Contests {
    private final Forks forks;
    private final Effort effort;
    private final Results results;
    private final List<String> failures = new ArrayList<>();
    private final long start = System.nanoTime();

    Contests(Forks forks, Effort effort, Results results) {
        this.forks = forks;
        this.effort = effort;
        this.results = results;
    }

    /** Runs the chosen entries of each row, and returns the names of those that failed. */
    List<String> run(Map<Row, List<Entry>> chosen) throws IOException, RunnerException {
        int number = 0;
        for (Map.Entry<Row, List<Entry>> contest : chosen.entrySet()) {
            Row row = contest.getKey();
            System.err.printf("[%d/%d] %s: %s%n", ++number, chosen.size(), row.id(), row.description());
            run(row, new ArrayList<>(contest.getValue()));
        }
        return failures;
    }

    private void run(Row row, List<Entry> remaining) throws IOException, RunnerException {
        Effort.Schedule schedule = effort.schedule(row.kind());
        for (int fork = 1; fork <= schedule.forks(); fork++) {
            for (Entry entry : List.copyOf(remaining)) {
                Collection<RunResult> measured = forks.run(entry, schedule);
                if (fork == 1) {
                    results.forget(row, entry);
                }
                if (measured.isEmpty()) {
                    progress(entry, fork, "FAILED");
                    failures.add(row.id() + " " + entry.name());
                    remaining.remove(entry);
                } else {
                    results.save(row, entry, fork, measured);
                    progress(entry, fork, summary(row, entry));
                }
            }
            Standings standings = results.standings(row);
            remaining.removeIf(entry -> effort != Effort.LONG && !standings.isClose(entry));
        }
    }

    /** The figures of the entry's latest fork. */
    private String summary(Row row, Entry entry) throws IOException {
        List<Map<Figure, List<Double>>> saved = results.forks(row, entry);
        Score latest = new Score(entry, saved.subList(saved.size() - 1, saved.size()));
        List<Figure> columns = row.kind().columns();
        return columns.stream()
                .filter(figure -> figure == columns.get(0) || figure == Figure.BYTES || figure == Figure.WORST)
                .map(figure -> figure.heading() + " " + latest.format(figure))
                .collect(joining(", "));
    }

    private void progress(Entry entry, int fork, String news) {
        Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
        System.err.printf(
                "  %2d:%02d  %-26s fork %d  %s%n",
                elapsed.toMinutes(), elapsed.toSecondsPart(), entry.name(), fork, news);
    }
}
