package io.millpond.stress.lincheck;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import io.millpond.stress.race.Move;
import io.millpond.stress.race.Scene;
import io.millpond.stress.race.Start;
import io.millpond.stress.rig.Item;
import io.millpond.stress.rig.Ledger;
import io.millpond.stress.rig.Verdict;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jctools.queues.atomic.MpmcAtomicArrayQueue;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.LincheckAssertionError;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Validate;
import org.jetbrains.lincheck.datastructures.verifier.EpsilonVerifier;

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

    /** The checks themselves, settings and reports: switching threads in these would only waste interleavings. */
    private static final String[] UNANALYSED = {
        Item.class.getName(),
        Ledger.class.getName(),
        Verdict.class.getName(),
        "io.millpond.PoolConfig",
        "io.millpond.Monitor",
        "io.millpond.engine.Census",
        "io.millpond.engine.Timing"
    };

    private static final int CONTROL_INTERLEAVINGS = 2000;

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
        requireThatWaitingIsNoticed();
        check(Race.STALLS, options(interleavings).checkObstructionFreedom(true));
        return summary(Race.STALLS, interleavings);
    }

    private static void check(List<Race> races, ModelCheckingOptions options) {
        requireThatTheEngineIsExplored();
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

    private static ModelCheckingOptions options(int interleavings) {
        return new ModelCheckingOptions()
                .iterations(0)
                .invocationsPerIteration(interleavings)
                .verifier(EpsilonVerifier.class)
                .minimizeFailedScenario(false)
                .addGuarantee(forClasses("io.millpond.engine.Refusals")
                        .methods("exception", "explain")
                        .ignore())
                // Two bounded loops that only read, and that Lincheck would take for endless spins.
                .addGuarantee(forClasses(name -> name.startsWith("io.millpond.engine.Courier"))
                        .methods("awaitTask")
                        .treatAsAtomic())
                .addGuarantee(forClasses("io.millpond.engine.SlotSet")
                        .methods("after")
                        .treatAsAtomic())
                .addGuarantee(forClasses(UNANALYSED).allMethods().ignore())
                .addGuarantee(forClasses("io.millpond.stress.race.Borrowing")
                        .methods("leave")
                        .ignore())
                .addGuarantee(forClasses(Instrumented.class.getName(), Scene.class.getName())
                        .methods("arrange", "audit")
                        .ignore());
    }

    /** Lincheck passes what it cannot see into, so it must first show that it can stop a thread in a slow path. */
    private static void requireThatTheEngineIsExplored() {
        for (Move move : List.of(Move.TRY_LEASE, Move.RELEASE)) {
            ExecutionScenario scenario = new ExecutionScenario(
                    List.of(actor(InTransit.class, "arrange", true, move)),
                    List.of(
                            List.of(actor(InTransit.class, "play", true, move)),
                            List.of(actor(InTransit.class, "probe", true, move))),
                    List.of(),
                    null);
            requireRejection(
                    options(CONTROL_INTERLEAVINGS).addCustomScenario(scenario), InTransit.class, InTransit.SEEN);
        }
    }

    /** The strict operations of the engine's own queue wait for a stalled peer, so the check must reject them. */
    private static void requireThatWaitingIsNoticed() {
        List<Actor> thread = List.of(actor(StrictQueue.class, "offerThenPoll", false));
        ModelCheckingOptions options = options(CONTROL_INTERLEAVINGS)
                .checkObstructionFreedom(true)
                .addCustomScenario(new ExecutionScenario(List.of(), List.of(thread, thread), List.of(), null));
        requireRejection(options, StrictQueue.class, "non-blocking");
    }

    private static void requireRejection(ModelCheckingOptions options, Class<?> control, String reason) {
        try {
            options.check(control);
        } catch (LincheckAssertionError rejection) {
            if (rejection.getMessage().contains(reason)) {
                return;
            }
            throw rejection;
        }
        throw new AssertionError("Lincheck passed " + control.getSimpleName() + ", which it must reject");
    }

    /** A control that fails when a thread is stopped while an idle entry has no node in its queue. */
    public static final class InTransit {
        static final String SEEN = "Saw a resource in transit";

        private Scene scene;
        private boolean seen;

        public void arrange(Move move) {
            scene = Instrumented.arrange(move == Move.RELEASE ? Start.SLOW_LEASE : Start.NEVER_LENT, List.of());
        }

        public void play(Move move) {
            scene.play(move);
        }

        /** Looks in the order in which the whole move, coming in between, cannot give the same picture. */
        public void probe(Move move) {
            seen = move == Move.RELEASE ? scene.idle() == 1 && misses() : misses() && scene.idle() == 1;
        }

        private boolean misses() {
            return scene.play(Move.TRY_LEASE).equals("missed");
        }

        @Validate
        public void validate() {
            if (seen) {
                throw new IllegalStateException(SEEN);
            }
        }
    }

    /** A control that waits. */
    public static final class StrictQueue {
        private final MpmcAtomicArrayQueue<String> queue = new MpmcAtomicArrayQueue<>(2);

        public void offerThenPoll() {
            queue.offer("node");
            queue.poll();
        }
    }

    private static Actor actor(Class<?> type, String name, boolean mayBlock, Object... arguments) {
        return List.of(type.getMethods()).stream()
                .filter(method -> method.getName().equals(name))
                .map(method -> new Actor(method, List.of(arguments), false, mayBlock))
                .findAny()
                .orElseThrow();
    }

    private static String summary(List<Race> races, int interleavings) {
        return String.format("%d races, up to %,d interleavings each", races.size(), interleavings);
    }
}
