package io.millpond.bench.pools;

import java.util.function.Consumer;

/** A pool that can lend without blocking. {@code L} is its kind of loan. */
public interface AsyncLender<L> {
    /** An action that asks for one loan each time it runs. The callbacks may run on any thread. */
    Runnable requester(Consumer<L> granted, Consumer<Throwable> failed);

    /** Ends a loan without blocking. */
    void release(L loan);
}
