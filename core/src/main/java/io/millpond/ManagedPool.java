package io.millpond;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What every pool offers for watching and managing it, whatever it lends. All methods are safe under load. */
public interface ManagedPool extends AutoCloseable {
    /** Returns the name that appears in this pool's messages and metrics. */
    String name();

    /** Takes a snapshot. It costs loans nothing, and takes time in proportion to the pool's size. */
    PoolStats stats();

    /** Lists the present loans, the oldest first. */
    List<Loan> loans();

    /**
     * Changes the sizes. Resources above the new maximum are destroyed now if idle, or else as they come back.
     *
     * @throws IllegalArgumentException unless {@code 0 <= minIdle <= maxSize} and {@code 1 <= maxSize <= 1,000,000}
     */
    void resize(int minIdle, int maxSize);

    /** Replaces every resource. Loans finish, and nothing whose creation began before this call is lent again. */
    void refresh();

    /** Stops lending and creating until {@link #resume}. Callers wait, within their timeouts; lanes go on lending. */
    void suspend();

    /** Undoes {@link #suspend}. */
    void resume();

    /**
     * Closes the pool without waiting. Waiters fail with {@link PoolClosedException}, idle resources are destroyed, and
     * the rest are destroyed as they come back.
     *
     * @return a future that completes when every resource is gone, hung calls aside
     */
    CompletableFuture<Void> shutdown();

    /**
     * Shuts down, and waits within {@code callTimeout} for the idle resources to be destroyed. It does not wait for
     * loans. An interrupt ends the wait and stays set.
     */
    @Override
    void close();

    /**
     * Shuts down, waits up to {@code grace} for loans, then ends those that remain and destroys their resources. An
     * interrupt ends the wait early and stays set.
     */
    void close(Duration grace);
}
