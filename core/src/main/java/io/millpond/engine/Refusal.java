package io.millpond.engine;

/** Why a caller gets no resource. */
public enum Refusal {
    TIMEOUT,
    OVERLOADED,
    UNAVAILABLE,
    CLOSED,

    /** The caller left of its own accord, so there is no one to tell. */
    WITHDRAWN
}
