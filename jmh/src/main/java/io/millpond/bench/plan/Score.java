package io.millpond.bench.plan;

import io.millpond.bench.measure.Figure;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What an entry measured.
 *
 * @param forks for each fork, every figure's value in each iteration
 */
public record Score(Entry entry, List<Map<Figure, List<Double>>> forks) {
    /**
     * The median of all iterations, or NaN if there are none. Rates can differ twofold between JVMs, so a peer is given
     * the rate of its best fork.
     */
    public double get(Figure figure) {
        Stream<List<Double>> values = forks.stream().map(fork -> fork.getOrDefault(figure, List.of()));
        if (figure == Figure.RATE && entry.isPeer()) {
            return values.mapToDouble(Score::median).max().orElse(Double.NaN);
        }
        return median(values.flatMap(List::stream).toList());
    }

    /** Writes a figure for a reader. */
    public String format(Figure figure) {
        double value = get(figure);
        return Double.isFinite(value) ? figure.unit().format(value) : "";
    }

    private static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        int count = sorted.size();
        return count == 0 ? Double.NaN : (sorted.get((count - 1) / 2) + sorted.get(count / 2)) / 2;
    }
}
