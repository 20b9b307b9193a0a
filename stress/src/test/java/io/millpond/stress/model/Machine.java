package io.millpond.stress.model;

/** A pool and its reference model, run in step. Each method throws an {@link AssertionError} if they disagree. */
interface Machine<O> {
    void apply(Step<O> step);

    /** Ends every loan, closes the pool, and checks that nothing is left. */
    void finish();
}
