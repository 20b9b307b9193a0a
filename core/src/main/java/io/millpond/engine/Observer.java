package io.millpond.engine;

import org.jspecify.annotations.Nullable;

/**
 * Hears what happens in an engine. No method may throw. Each runs on a worker unless it says otherwise, and none runs
 * during a loan that did not wait.
 */
public interface Observer {
    /** Makes the exception for a refused caller, on the thread that will throw it or complete its future. */
    RuntimeException exception(Refusal refusal, String message, @Nullable Throwable cause);

    /** A wait ended, on the thread that waited or completes its future. It must not block. */
    void waited(String pool, long nanos, @Nullable Refusal refusal);

    void timedOut(String pool, long waitedNanos);

    /** Whether {@link #created} and {@link #destroyed} are worth a worker's time. It must not block. */
    boolean hearsOfEachResource();

    void created(String pool, long tookNanos);

    void destroyed(String pool, Reason reason);

    void failed(String pool, Hook hook, Throwable failure);

    void hung(String pool, Hook hook);

    void leaked(String pool, Holding holding, boolean reclaimed);

    /** Creation began to fail with this cause, or works again if it is null. */
    void backEndChanged(String pool, @Nullable Throwable failure);

    void ranLow(String pool, Census census);

    /** The last resource is gone. This may run on the thread that closed the pool. */
    void terminated(Engine engine);
}
