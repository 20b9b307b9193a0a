package io.millpond.stress.model;

/** Runs random sequences of operations against a reference model. */
public final class ModelRun {
    private ModelRun() {}

    /** Runs a plain and a keyed sequence for each of this many seeds, and returns a summary. */
    public static String run(long firstSeed, int seeds) {
        Explorer<Operation> pools = new Explorer<>(Operation.weighted(), PoolMachine::new);
        Explorer<KeyedMachine.Operation> keyed = new Explorer<>(KeyedMachine.weighted(), KeyedMachine::new);
        for (long seed = firstSeed; seed < firstSeed + seeds; seed++) {
            pools.explore(seed);
            keyed.explore(seed);
        }
        return String.format("%,d sequences of %d operations, from seed %d", 2L * seeds, Explorer.STEPS, firstSeed);
    }
}
