package io.millpond.bench.plan;

import io.millpond.bench.measure.Figure;
import io.millpond.bench.plan.Outcome.Verdict;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.Optional;

/** Millpond must be {@code factor} times better than the best of its rivals. A factor of 0 only shows the ratio. */
record Ratio(Figure figure, double factor, Rivals rivals) implements Target {
    static Ratio shown(Figure figure, Rivals rivals) {
        return new Ratio(figure, 0, rivals);
    }

    @Override
    public Outcome judge(Standings standings) {
        Optional<Score> subject = standings.subject();
        Optional<Score> best = rivals.in(standings).stream()
                .max(Comparator.comparingDouble(score -> figure.advantage(score.get(figure), 1)));
        double ratio = figure.advantage(value(subject), value(best));
        return new Outcome(
                figure.heading(),
                text(subject),
                best.map(score -> score.entry().name()).orElse(""),
                text(best),
                Double.isFinite(ratio) ? times(ratio) : "",
                factor == 0 ? "none (" + rivals.label() + ")" : times(factor) + " " + rivals.label(),
                verdict(ratio, rivals.allRanIn(standings)));
    }

    private Verdict verdict(double ratio, boolean allRivalsRan) {
        if (!Double.isFinite(ratio)) {
            return Verdict.NOT_MEASURED;
        }
        if (factor == 0) {
            return Verdict.NO_TARGET;
        }
        if (ratio < factor) {
            return Verdict.MISSED;
        }
        return allRivalsRan ? Verdict.MET : Verdict.MET_SO_FAR;
    }

    private double value(Optional<Score> score) {
        return score.map(measured -> measured.get(figure)).orElse(Double.NaN);
    }

    private String text(Optional<Score> score) {
        return score.map(measured -> measured.format(figure)).orElse("");
    }

    /** Rounds down, so that a near miss never reads as the target. */
    private static String times(double ratio) {
        int decimals = ratio < 0.1 ? 4 : ratio < 10 ? 2 : ratio < 100 ? 1 : 0;
        return BigDecimal.valueOf(ratio)
                        .setScale(decimals, RoundingMode.DOWN)
                        .stripTrailingZeros()
                        .toPlainString() + "x";
    }
}
