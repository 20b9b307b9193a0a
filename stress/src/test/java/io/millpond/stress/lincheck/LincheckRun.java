package io.millpond.stress.lincheck;

import static io.millpond.stress.lincheck.Scenarios.actor;
import static io.millpond.stress.lincheck.Scenarios.options;

import io.millpond.stress.race.Move;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;

/** Has Lincheck run races one memory access at a time, in a different interleaving each time. */
public final class LincheckRun {
    /** The moves that consist of {@code tryAcquire}, {@code get} and endings, and so may wait for no one. */
    private static final Set<Move> LOCK_FREE = EnumSet.of(
            Move.TRY_LEASE,
            Move.TRY_TICKET,
            Move.CYCLE,
            Move.GET,
            Move.RELEASE,
            Move.RELEASE_AND_CYCLE,
            Move.RELEASE_AND_BORROW,
            Move.INVALIDATE);

    private LincheckRun() {}

    /** Checks the chosen races and some random ones, in up to this many interleavings each. Returns a summary. */
    public static String races(int interleavings, int randomRaces, long seed) {
        List<Race> races = new ArrayList<>(Race.CHOSEN);
        races.addAll(Race.random(seed, randomRaces));
        check(races, options(interleavings));
        return summary(races, interleavings);
    }

    /** Checks that no {@code tryAcquire} or release ever waits for a stalled thread. Returns a summary. */
    public static String obstructionFreedom(int interleavings) {
        Controls.requireThatWaitingIsNoticed();
        check(Race.STALLS, options(interleavings).checkObstructionFreedom(true));
        return summary(Race.STALLS, interleavings);
    }

    private static void check(List<Race> races, ModelCheckingOptions options) {
        Controls.requireThatTheEngineIsExplored();
        for (Race race : races) {
            List<List<Actor>> threads = race.moves().stream()
                    .map(move -> List.of(actor(Players.class, "play", !LOCK_FREE.contains(move), move)))
                    .toList();
            options.addCustomScenario(new ExecutionScenario(
                    List.of(actor(Players.class, "arrange", true, race)),
                    threads,
                    List.of(actor(Players.class, "audit", true)),
                    null));
        }
        options.check(Players.class);
    }

    private static String summary(List<Race> races, int interleavings) {
        return String.format("%d races, up to %,d interleavings each", races.size(), interleavings);
    }
}
