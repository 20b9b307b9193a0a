package io.millpond;

import io.millpond.engine.Reason;

/** Why a resource was destroyed. */
public enum DestroyReason {
    /** Its borrower invalidated it, or the function given to {@code use} threw. */
    INVALIDATED,
    /** The {@code validate} hook returned false or threw. */
    FAILED_CHECK,
    /** The {@code reset} hook threw. */
    FAILED_RESET,
    /** It was passed to {@link Pool#evict}. */
    EVICTED,
    /** It reached {@code maxLifetime}. */
    EXPIRED,
    /** It, or its key, was not needed for {@code idleTimeout}. */
    IDLE,
    /** The pool was refreshed. */
    REFRESHED,
    /** The pool was made smaller. */
    RESIZED,
    /** Another key needed its place. */
    REBALANCED,
    /** Its loan outlived {@code leakThreshold} under {@code reclaimLeaks}. */
    LEAKED,
    /** Its create or check outlived {@code callTimeout}. */
    HUNG,
    /** The pool was closed, or its key removed. */
    CLOSED;

    static DestroyReason of(Reason reason) {
        return valueOf(reason.name());
    }

    Reason toEngine() {
        return Reason.valueOf(name());
    }
}
