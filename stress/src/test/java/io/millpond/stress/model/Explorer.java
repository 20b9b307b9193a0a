package io.millpond.stress.model;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** Runs the random sequence that a seed stands for, and shrinks it if it fails. */
final class Explorer<O> {
    static final int STEPS = 120;

    private static final int NUMBERS = 3600;

    /** The pool draws each lifetime itself, so a failure that depends on one need not recur at once. */
    private static final int REPLAYS = 5;

    private final List<O> operations;
    private final LongFunction<Machine<O>> machines;

    /** An operation's share of the list is its chance of being drawn. A machine takes its settings from the seed. */
    Explorer(List<O> operations, LongFunction<Machine<O>> machines) {
        this.operations = operations;
        this.machines = machines;
    }

    void explore(long seed) {
        SplittableRandom random = new SplittableRandom(~seed);
        List<Step<O>> steps = Stream.generate(
                        () -> new Step<>(operations.get(random.nextInt(operations.size())), random.nextInt(NUMBERS)))
                .limit(STEPS)
                .toList();
        Throwable failure = run(seed, steps);
        if (failure != null) {
            throw shrink(seed, steps, failure);
        }
    }

    /** Removes ever smaller runs of steps, for as long as the sequence still fails. */
    private AssertionError shrink(long seed, List<Step<O>> failing, Throwable firstFailure) {
        List<Step<O>> steps = failing;
        Throwable failure = firstFailure;
        for (int length = steps.size() / 2; length > 0; ) {
            int before = steps.size();
            for (int end = steps.size(); end >= length; end -= length) {
                List<Step<O>> shorter = new ArrayList<>(steps);
                shorter.subList(end - length, end).clear();
                Throwable again = replay(seed, shorter);
                if (again != null) {
                    steps = shorter;
                    failure = again;
                }
            }
            length = steps.size() < before ? length : length / 2;
        }
        Machine<O> blank = machines.apply(seed);
        blank.finish();
        return new AssertionError(
                "Seed " + seed + " fails with " + failure.getMessage() + "\n  on " + blank + "\n  after " + steps,
                failure);
    }

    private Throwable replay(long seed, List<Step<O>> steps) {
        Throwable failure = null;
        for (int attempt = 0; attempt < REPLAYS && failure == null; attempt++) {
            failure = run(seed, steps);
        }
        return failure;
    }

    private Throwable run(long seed, List<Step<O>> steps) {
        try {
            Machine<O> machine = machines.apply(seed);
            steps.forEach(machine::apply);
            machine.finish();
            return null;
        } catch (AssertionError | RuntimeException failure) {
            return failure;
        }
    }
}
