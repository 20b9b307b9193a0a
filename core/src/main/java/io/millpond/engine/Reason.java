package io.millpond.engine;

/** Why a resource is destroyed. The public API has a constant of the same name for each. */
public enum Reason {
    INVALIDATED,
    FAILED_CHECK,
    FAILED_RESET,
    EVICTED,
    EXPIRED,
    IDLE,
    REFRESHED,
    RESIZED,
    REBALANCED,
    LEAKED,
    HUNG,
    CLOSED
}
