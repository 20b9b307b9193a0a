package io.millpond;

import java.time.Duration;

/**
 * Hears of a pool's events, each with the pool's name. Nothing is called for an ordinary loan.
 *
 * <p>One pool's events come in order, on a worker, after the fact. A listener that throws is logged. One that blocks
 * holds up only later events, and beyond 65,536 waiting events new ones are dropped. A listener that serves several
 * pools or keys must be thread-safe.
 */
public interface PoolListener {
    /** A resource was made. */
    default void onCreated(String pool, Duration took) {}

    /** A create threw, returned null or hung. */
    default void onCreateFailed(String pool, Throwable failure) {}

    /** A resource was destroyed. */
    default void onDestroyed(String pool, DestroyReason reason) {}

    /** A {@code validate}, {@code reset}, {@code destroy} or {@code keepOn} hook threw, or the {@code executor} did. */
    default void onHookFailed(String pool, String hook, Throwable failure) {}

    /** A {@code create}, {@code validate} or {@code destroy} hook outlived {@code callTimeout}. */
    default void onHung(String pool, String hook) {}

    /** A caller got a {@link PoolTimeoutException}. */
    default void onTimeout(String pool, Duration waited) {}

    /** A loan outlived {@code leakThreshold}. It is reported once. */
    default void onLeak(String pool, Loan loan) {}

    /** A full pool began to turn callers away, or to keep one waiting for a second. A calm minute ends the spell. */
    default void onLow(String pool, PoolStats stats) {}

    /** Creation began to fail. */
    default void onDown(String pool, Throwable failure) {}

    /** Creation works again. */
    default void onRecovered(String pool) {}
}
