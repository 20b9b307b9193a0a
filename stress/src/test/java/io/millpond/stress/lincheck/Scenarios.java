package io.millpond.stress.lincheck;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import io.millpond.stress.race.Scene;
import io.millpond.stress.rig.Item;
import io.millpond.stress.rig.Ledger;
import io.millpond.stress.rig.Verdict;
import java.util.List;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.verifier.EpsilonVerifier;

/** What the races and the controls are both built from, so that a control vouches for the options of the races. */
final class Scenarios {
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

    private Scenarios() {}

    static ModelCheckingOptions options(int interleavings) {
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

    static Actor actor(Class<?> type, String name, boolean mayBlock, Object... arguments) {
        return List.of(type.getMethods()).stream()
                .filter(method -> method.getName().equals(name))
                .map(method -> new Actor(method, List.of(arguments), false, mayBlock))
                .findAny()
                .orElseThrow();
    }
}
