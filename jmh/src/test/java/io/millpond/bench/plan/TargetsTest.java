package io.millpond.bench.plan;

import static io.millpond.bench.measure.Figure.BYTES;
import static io.millpond.bench.measure.Figure.RATE;
import static io.millpond.bench.measure.Figure.STARVED;
import static io.millpond.bench.measure.Figure.WORST;
import static io.millpond.bench.pools.Contender.CAS_AND_STORE;
import static io.millpond.bench.pools.Contender.COMMONS;
import static io.millpond.bench.pools.Contender.HIKARI_BAG;
import static io.millpond.bench.pools.Contender.MILLPOND;
import static io.millpond.bench.pools.Contender.QUEUE_FAIR;
import static io.millpond.bench.pools.Contender.STORMPOT;
import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.bench.measure.Figure;
import io.millpond.bench.plan.Outcome.Verdict;
import io.millpond.bench.pools.Contender;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TargetsTest {
    private static final Job JOB = Job.of(Object.class, "any");
    private static final Ratio TWICE_THE_BEST = new Ratio(RATE, 2, Rivals.BEST);

    @Test
    void theBestPeerIsTheRivalAndABaselineIsNot() {
        Outcome outcome = TWICE_THE_BEST.judge(
                standings(rate(MILLPOND, 100), rate(COMMONS, 5), rate(HIKARI_BAG, 50), rate(CAS_AND_STORE, 200)));

        assertThat(outcome)
                .isEqualTo(new Outcome("Rate", "100 /s", "hikari-bag", "50 /s", "2x", "2x the best peer", Verdict.MET));
    }

    @Test
    void aNearMissIsMissedAndDoesNotRoundUpToTheTarget() {
        Outcome outcome = TWICE_THE_BEST.judge(standings(rate(MILLPOND, 99.99), rate(HIKARI_BAG, 50)));

        assertThat(outcome.ratio()).isEqualTo("1.99x");
        assertThat(outcome.verdict()).isEqualTo(Verdict.MISSED);
    }

    @Test
    void forWaitsTheLowestIsBest() {
        Outcome outcome = new Ratio(WORST, 10, Rivals.BEST)
                .judge(standings(crowd(MILLPOND, 1, 4, 0), crowd(HIKARI_BAG, 1, 100, 0), crowd(QUEUE_FAIR, 1, 20, 0)));

        assertThat(outcome.rival()).isEqualTo("queue-fair");
        assertThat(outcome.ratio()).isEqualTo("5x");
        assertThat(outcome.verdict()).isEqualTo(Verdict.MISSED);
    }

    @Test
    void aFairnessTargetPassesOverPeersThatStarveOrCrawl() {
        Standings standings = standings(
                crowd(MILLPOND, 20, 5, 0),
                crowd(STORMPOT, 90, 1000, 3),
                crowd(COMMONS, 20, 300, 0),
                crowd(HIKARI_BAG, 19, 11, 0),
                crowd(QUEUE_FAIR, 1, 1, 0));

        assertThat(new Ratio(RATE, 1, Rivals.STARVING_NO_ONE).judge(standings).rival())
                .isEqualTo("commons");
        assertThat(new Ratio(WORST, 1, Rivals.FAST_AND_STARVING_NO_ONE)
                        .judge(standings)
                        .rival())
                .isEqualTo("hikari-bag");
    }

    @Test
    void whatWasNotMeasuredIsNeverCalledMet() {
        Standings all = standings(rate(MILLPOND, 100), rate(COMMONS, 5), rate(STORMPOT, 90));

        assertThat(TWICE_THE_BEST.judge(only(all, 0, 2)).verdict()).isEqualTo(Verdict.MET_SO_FAR);
        assertThat(TWICE_THE_BEST.judge(only(all, 0, 1)).verdict()).isEqualTo(Verdict.NOT_MEASURED);
        assertThat(TWICE_THE_BEST.judge(only(all, 1, 3)).verdict()).isEqualTo(Verdict.NOT_MEASURED);
        assertThat(Limit.NO_GARBAGE.judge(all).verdict()).isEqualTo(Verdict.NOT_MEASURED);
    }

    @Test
    void oneSmallObjectInAHundredLoansIsGarbage() {
        assertThat(Limit.NO_GARBAGE
                        .judge(standings(score(MILLPOND, BYTES, 0.16)))
                        .verdict())
                .isEqualTo(Verdict.MISSED);
        assertThat(Limit.NO_GARBAGE
                        .judge(standings(score(MILLPOND, BYTES, 0.001)))
                        .verdict())
                .isEqualTo(Verdict.MET);
    }

    @Test
    void aPeerGetsTheRateOfItsBestForkAndMillpondItsMedian() {
        List<Map<Figure, List<Double>>> forks = Stream.of(List.of(1.0, 2.0, 3.0), List.of(10.0, 20.0, 90.0))
                .map(values -> Map.of(RATE, values, WORST, values))
                .toList();

        assertThat(new Score(entry(STORMPOT), forks).get(RATE)).isEqualTo(20);
        assertThat(new Score(entry(STORMPOT), forks).get(WORST)).isEqualTo(6.5);
        assertThat(new Score(entry(MILLPOND), forks).get(RATE)).isEqualTo(6.5);
    }

    @Test
    void onlyThoseThatCouldChangeAnOutcomeGetMoreForks() {
        Standings standings = standings(
                rate(MILLPOND, 1),
                rate(STORMPOT, 90),
                rate(HIKARI_BAG, 50),
                rate(COMMONS, 5),
                rate(CAS_AND_STORE, 200));

        assertThat(standings.row().entries().stream().filter(standings::isClose).map(Entry::contender))
                .containsExactly(MILLPOND, STORMPOT, HIKARI_BAG);
    }

    private static Standings standings(Score... scores) {
        Entry[] entries = Stream.of(scores).map(Score::entry).toArray(Entry[]::new);
        return new Standings(Row.of("row", "", Kind.LOOP, entries).heldTo(TWICE_THE_BEST), List.of(scores));
    }

    private static Standings only(Standings all, int from, int to) {
        return new Standings(all.row(), all.scores().subList(from, to));
    }

    private static Score rate(Contender contender, double rate) {
        return score(contender, RATE, rate);
    }

    private static Score score(Contender contender, Figure figure, double value) {
        return new Score(entry(contender), List.of(Map.of(figure, List.of(value))));
    }

    private static Score crowd(Contender contender, double rate, double worst, double starved) {
        return new Score(
                entry(contender),
                List.of(Map.of(RATE, List.of(rate), WORST, List.of(worst), STARVED, List.of(starved))));
    }

    private static Entry entry(Contender contender) {
        return new Entry(contender.id(), contender, JOB);
    }
}
