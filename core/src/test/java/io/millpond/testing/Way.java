package io.millpond.testing;

/** The ways to borrow, for tests that hold for all of them. */
public enum Way {
    LEASE,
    TICKET,
    ASYNC,
    KEYED,
    KEYED_ASYNC;

    public boolean isKeyed() {
        return this == KEYED || this == KEYED_ASYNC;
    }

    public boolean isAsync() {
        return this == ASYNC || this == KEYED_ASYNC;
    }
}
