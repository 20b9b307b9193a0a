package io.millpond.stress.soak;

import io.millpond.stress.rig.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs every kind of pool at once, under faults, and then checks that each is whole. */
public final class SoakRun {
    /** At this pace, ten thousand faults take about three minutes. */
    private static final Duration BETWEEN_FAULTS = Duration.ofMillis(15);

    private static final Duration BETWEEN_OUTAGES = Duration.ofSeconds(1);
    private static final Duration BETWEEN_REPORTS = Duration.ofSeconds(10);
    private static final Duration WARM_UP = Duration.ofSeconds(8);

    private final Crew crew = new Crew();
    private final Goal goal;
    private long startedAt;

    /**
     * When the soak ends: once it has run for the time and reached both counts. It fails if the counts are not reached
     * by the limit.
     */
    public record Goal(Duration time, long loans, long faults, Duration limit) {}

    private SoakRun(Goal goal) {
        this.goal = goal;
    }

    /** Returns a summary, or throws the first fault. */
    public static String run(Goal goal) throws Exception {
        try (BackEnds backEnds = new BackEnds()) {
            return new SoakRun(goal).soak(backEnds);
        }
    }

    private String soak(BackEnds backEnds) throws Exception {
        List<Arena> items =
                List.of(PlainArena.fast(crew), PlainArena.hooked(crew), PlainArena.hostile(crew), new KeyedArena(crew));
        List<Arena> wires = backEnds.arenas(crew);
        List<Arena> arenas = new ArrayList<>(items);
        arenas.addAll(wires);
        startedAt = System.nanoTime();
        arenas.forEach(Arena::startCallers);
        crew.startSaboteur("saboteur", BETWEEN_FAULTS, () -> {
            switch (Crew.below(10)) {
                case 0, 1 -> crew.interruptACaller();
                case 2 -> Crew.anyOf(wires).sabotage();
                default -> Crew.anyOf(items).sabotage();
            }
        });
        crew.startSaboteur("outages", BETWEEN_OUTAGES, () -> backEnds.causeOutage(crew));

        watch();
        Duration took = elapsed();
        crew.stop();
        for (Arena arena : arenas) {
            crew.verdict.throwIfFailed();
            arena.audit();
        }
        crew.await(SoakRun::havePoolThreadsEnded, Fault.GROWTH, "a thread outlived the last pool");
        crew.verdict.throwIfFailed();
        System.out.println("Faults: " + crew.faultsByKind());
        return String.format(
                "%,d loans and %,d faults in %d s, %s virtual threads",
                crew.loans.sum(), crew.faultCount(), took.toSeconds(), crew.hasVirtualThreads() ? "with" : "without");
    }

    /** Returns when the goal is reached or a fault is found. */
    private void watch() {
        Footprint warm = null;
        Duration nextReport = WARM_UP;
        boolean reached = false;
        while (!reached && crew.verdict.failure() == null) {
            Crew.pause(Duration.ofMillis(100));
            crew.checkThatNoOneIsStuck();
            reached = elapsed().compareTo(goal.time()) >= 0
                    && crew.loans.sum() >= goal.loans()
                    && crew.faultCount() >= goal.faults();
            if (!reached && elapsed().compareTo(goal.limit()) > 0) {
                throw new AssertionError("The soak did not reach its counts in " + goal.limit() + ": " + progress());
            }
            if (reached || elapsed().compareTo(nextReport) >= 0) {
                Footprint now = Footprint.measure();
                warm = warm == null ? now : warm;
                now.requireFlatSince(warm, crew.verdict);
                System.out.println(progress() + "; " + now);
                nextReport = nextReport.plus(BETWEEN_REPORTS);
            }
        }
    }

    private String progress() {
        return String.format(
                "%4d s: %,d loans, %,d faults", elapsed().toSeconds(), crew.loans.sum(), crew.faultCount());
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startedAt);
    }

    private static boolean havePoolThreadsEnded() {
        return Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("millpond-"));
    }
}
