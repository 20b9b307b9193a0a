package io.millpond.stress.lincheck;

import static io.millpond.stress.lincheck.Scenarios.actor;
import static io.millpond.stress.lincheck.Scenarios.options;

import io.millpond.stress.race.Move;
import io.millpond.stress.race.Scene;
import io.millpond.stress.race.Start;
import java.util.List;
import org.jctools.queues.atomic.MpmcAtomicArrayQueue;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.LincheckAssertionError;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Validate;

/** Scenarios that Lincheck must reject. Until it has, its passing a race shows nothing. */
final class Controls {
    private static final int INTERLEAVINGS = 2000;

    private Controls() {}

    /** Lincheck passes what it cannot see into, so it must first show that it can stop a thread in a slow path. */
    static void requireThatTheEngineIsExplored() {
        for (Move move : List.of(Move.TRY_LEASE, Move.RELEASE)) {
            ExecutionScenario scenario = new ExecutionScenario(
                    List.of(actor(InTransit.class, "arrange", true, move)),
                    List.of(
                            List.of(actor(InTransit.class, "play", true, move)),
                            List.of(actor(InTransit.class, "probe", true, move))),
                    List.of(),
                    null);
            requireRejection(options(INTERLEAVINGS).addCustomScenario(scenario), InTransit.class, InTransit.SEEN);
        }
    }

    /** The strict operations of the engine's own queue wait for a stalled peer, so the check must reject them. */
    static void requireThatWaitingIsNoticed() {
        List<Actor> thread = List.of(actor(StrictQueue.class, "offerThenPoll", false));
        ModelCheckingOptions options = options(INTERLEAVINGS)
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
}
