package io.millpond.bench.measure;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.HdrHistogram.Histogram;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/**
 * Carries {@link Figure}s into JMH's results, as a profiler. It works out the rate and costs of a throughput benchmark
 * itself, and a benchmark publishes any others before its iteration ends.
 */
public final class Figures implements InternalProfiler {
    private static final Map<Figure, Double> PUBLISHED = new ConcurrentHashMap<>();

    private Usage start = Usage.now();

    /** Reports a figure for the current iteration, unless it is undefined, as a cost per loan is with no loans. */
    public static void publish(Figure figure, double value) {
        if (Double.isFinite(value)) {
            PUBLISHED.put(figure, value);
        }
    }

    /** Reports a distribution of nanoseconds. */
    public static void publish(Histogram nanos) {
        publish(Figure.MEAN, nanos.getMean());
        publish(Figure.P50, (double) nanos.getValueAtPercentile(50));
        publish(Figure.P90, (double) nanos.getValueAtPercentile(90));
        publish(Figure.P99, (double) nanos.getValueAtPercentile(99));
        publish(Figure.P999, (double) nanos.getValueAtPercentile(99.9));
        publish(Figure.P9999, (double) nanos.getValueAtPercentile(99.99));
        publish(Figure.WORST, (double) nanos.getMaxValue());
    }

    static Map<Figure, Double> published() {
        return Map.copyOf(PUBLISHED);
    }

    static void publishCosts(Usage used, double loans) {
        publish(Figure.BYTES, used.bytes() / loans);
        publish(Figure.CPU, used.cpuNanos() / loans);
    }

    @Override
    public String getDescription() {
        return "A pool's rate, costs, waits and fairness";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        PUBLISHED.clear();
        start = Usage.now();
    }

    @Override
    public List<ScalarResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        boolean failed = result.getRawPrimaryResults().isEmpty();
        if (benchmark.getMode() == Mode.Throughput && !failed) {
            publishCosts(start.since(), (double) result.getMetadata().getAllOps());
            publish(Figure.RATE, result.getPrimaryResult().getScore());
        }
        return published().entrySet().stream()
                .map(figure -> new ScalarResult(
                        figure.getKey().key(),
                        figure.getValue(),
                        figure.getKey().unit().symbol(),
                        AggregationPolicy.AVG))
                .toList();
    }
}
