package io.millpond.engine;

/** The figures in a {@link Census}. */
public enum Stat {
    IDLE,
    ACTIVE,
    RESERVED,
    WAITING,
    CREATING,
    DESTROYING,
    HUNG,
    MAX_SIZE,
    MIN_IDLE,
    ACQUIRED,
    TIMEOUTS,
    REFUSALS,
    CREATED,
    CREATE_FAILURES,
    HUNG_CALLS,
    LEAKS;

    /** Whether it only ever rises, as opposed to describing the present. */
    boolean isCounter() {
        return compareTo(ACQUIRED) >= 0;
    }
}
