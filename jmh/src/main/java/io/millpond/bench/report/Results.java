package io.millpond.bench.report;

import com.google.gson.Gson;
import io.millpond.bench.measure.Figure;
import io.millpond.bench.plan.Entry;
import io.millpond.bench.plan.Row;
import io.millpond.bench.plan.Score;
import io.millpond.bench.plan.Standings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.format.ResultFormatFactory;
import org.openjdk.jmh.results.format.ResultFormatType;

/** A folder of results: JMH's JSON for each fork, and the report drawn from them. */
public record Results(Path folder) {
    /** Writes a fork's JSON. Forks are numbered from 1. */
    public void save(Row row, Entry entry, int fork, Collection<RunResult> measured) throws IOException {
        Path file = json(row, entry, fork);
        Files.createDirectories(file.getParent());
        ResultFormatFactory.getInstance(ResultFormatType.JSON, file.toString()).writeOut(measured);
    }

    /** The file that says where the results were measured. */
    public Path machine() {
        return folder.resolve("machine.md");
    }

    /** Deletes an entry's results, so that new forks are never mixed with those of older code. */
    public void forget(Row row, Entry entry) throws IOException {
        for (Path file : saved(row, entry)) {
            Files.delete(file);
        }
    }

    /** Reads the figures of each of an entry's forks. */
    public List<Map<Figure, List<Double>>> forks(Row row, Entry entry) throws IOException {
        List<Map<Figure, List<Double>>> forks = new ArrayList<>();
        for (Path file : saved(row, entry)) {
            forks.add(read(file));
        }
        return forks;
    }

    /** Reads what has been saved for a row. */
    public Standings standings(Row row) throws IOException {
        List<Score> scores = new ArrayList<>();
        for (Entry entry : row.entries()) {
            List<Map<Figure, List<Double>>> forks = forks(row, entry);
            if (!forks.isEmpty()) {
                scores.add(new Score(entry, forks));
            }
        }
        return new Standings(row, scores);
    }

    /** Reads those of the rows that have any results. */
    public List<Standings> standings(List<Row> rows) throws IOException {
        List<Standings> measured = new ArrayList<>();
        for (Row row : rows) {
            measured.add(standings(row));
        }
        measured.removeIf(standings -> standings.scores().isEmpty());
        return measured;
    }

    private Path json(Row row, Entry entry, int fork) {
        return folder.resolve("json").resolve(row.id()).resolve(entry.name() + "." + fork + ".json");
    }

    private List<Path> saved(Row row, Entry entry) {
        List<Path> files = new ArrayList<>();
        for (int fork = 1; Files.exists(json(row, entry, fork)); fork++) {
            files.add(json(row, entry, fork));
        }
        return files;
    }

    private static Map<Figure, List<Double>> read(Path file) throws IOException {
        Map<String, Metric> metrics = new Gson().fromJson(Files.readString(file), Run[].class)[0].secondaryMetrics();
        Map<Figure, List<Double>> figures = new EnumMap<>(Figure.class);
        for (Figure figure : Figure.values()) {
            Metric metric = metrics.get(figure.key());
            if (metric != null) {
                figures.put(figure, metric.rawData().get(0));
            }
        }
        return figures;
    }

    private record Run(Map<String, Metric> secondaryMetrics) {}

    private record Metric(List<List<Double>> rawData) {}
}
