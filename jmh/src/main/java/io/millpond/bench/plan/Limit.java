package io.millpond.bench.plan;

import io.millpond.bench.measure.Figure;
import io.millpond.bench.plan.Outcome.Verdict;

/** A figure of Millpond's must be at most {@code most}. */
record Limit(Figure figure, double most, String label) implements Target {
    /** The counter is the whole JVM's, and JMH itself allocates a little in each iteration. */
    static final Limit NO_GARBAGE = new Limit(Figure.BYTES, 0.05, "0 B");

    static final Limit NO_ONE_STARVED = new Limit(Figure.STARVED, 0, "0");

    @Override
    public Outcome judge(Standings standings) {
        double value = standings.subject().map(score -> score.get(figure)).orElse(Double.NaN);
        if (Double.isNaN(value)) {
            return outcome("", Verdict.NOT_MEASURED);
        }
        return outcome(figure.unit().format(value), value <= most ? Verdict.MET : Verdict.MISSED);
    }

    private Outcome outcome(String ours, Verdict verdict) {
        return new Outcome(figure.heading(), ours, "", "", "", label, verdict);
    }
}
