package io.millpond.bench.plan;

import io.millpond.bench.measure.Figure;
import io.millpond.bench.pools.Contender;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * The entries that a target compares Millpond with. The best of them counts.
 *
 * @param candidates the entries that could be among them
 * @param qualifying narrows those down once they are measured
 */
record Rivals(String label, Predicate<Entry> candidates, UnaryOperator<List<Score>> qualifying) {
    static final Rivals BEST = new Rivals("the best peer", Entry::isPeer, scores -> scores);

    static final Rivals STARVING_NO_ONE = new Rivals("the best peer that starves no one", Entry::isPeer, Rivals::fair);

    /** A pool that is many times slower can have short waits, but it is not the one to match. */
    static final Rivals FAST_AND_STARVING_NO_ONE = new Rivals(
            "the best such peer with at least half that rate",
            Entry::isPeer,
            scores -> withinHalfOfFastest(fair(scores)));

    static Rivals named(String name) {
        return new Rivals(name, entry -> entry.name().equals(name), scores -> scores);
    }

    Rivals without(Contender contender) {
        return new Rivals(
                label + " but " + contender.id(), candidates.and(entry -> entry.contender() != contender), qualifying);
    }

    List<Score> in(Standings standings) {
        return qualifying.apply(measured(standings));
    }

    boolean allRanIn(Standings standings) {
        return measured(standings).size()
                == standings.row().entries().stream().filter(candidates).count();
    }

    private List<Score> measured(Standings standings) {
        return standings.scores().stream()
                .filter(score -> candidates.test(score.entry()))
                .toList();
    }

    private static List<Score> fair(List<Score> scores) {
        return scores.stream().filter(score -> score.get(Figure.STARVED) == 0).toList();
    }

    private static List<Score> withinHalfOfFastest(List<Score> scores) {
        double fastest = scores.stream()
                .mapToDouble(score -> score.get(Figure.RATE))
                .max()
                .orElse(0);
        return scores.stream()
                .filter(score -> score.get(Figure.RATE) >= fastest / 2)
                .toList();
    }
}
