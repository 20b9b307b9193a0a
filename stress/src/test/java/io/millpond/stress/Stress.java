package io.millpond.stress;

import io.millpond.stress.lincheck.LincheckRun;
import io.millpond.stress.model.ModelRun;
import io.millpond.stress.pairs.PairsRun;
import io.millpond.stress.soak.SoakRun;
import java.time.Duration;

/** Runs one part of {@code scripts/stress}, which checks the arguments. Each part needs a JVM of its own. */
public final class Stress {
    private Stress() {}

    public static void main(String[] arguments) {
        long startedAt = System.nanoTime();
        try {
            String summary = run(arguments[0], Boolean.getBoolean("long"));
            long seconds = Duration.ofNanos(System.nanoTime() - startedAt).toSeconds();
            System.out.println("Passed " + arguments[0] + " in " + seconds + " s: " + summary);
            System.exit(0);
        } catch (Throwable failure) {
            failure.printStackTrace();
            System.exit(1);
        }
    }

    private static String run(String part, boolean longPass) throws Exception {
        long seed = Long.getLong("seed", 0);
        return switch (part) {
            case "jcstress" -> PairsRun.run(System.getProperty("tests", "."), longPass ? 4000 : 1500, longPass);
            case "lincheck" -> longPass ? LincheckRun.races(2000, 46, seed) : LincheckRun.races(150, 6, seed);
            case "lock-free" -> LincheckRun.obstructionFreedom(longPass ? 5000 : 300);
            case "model" -> ModelRun.run(seed, longPass ? 50_000 : 1000);
            case "soak" -> SoakRun.run(soakGoal(Long.getLong("seconds", longPass ? null : Long.valueOf(20))));
            default -> throw new IllegalArgumentException("No part is named " + part);
        };
    }

    private static SoakRun.Goal soakGoal(Long seconds) {
        return seconds == null
                ? new SoakRun.Goal(Duration.ZERO, 1_000_000_000, 10_000, Duration.ofMinutes(15))
                : new SoakRun.Goal(Duration.ofSeconds(seconds), 1, 1, Duration.ofSeconds(seconds + 60));
    }
}
