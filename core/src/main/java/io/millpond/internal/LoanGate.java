package io.millpond.internal;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Lets a borrower's calls through to a connection until the loan ends, and tells whoever ends it whether a call is still
 * inside. What a call wrote before {@link #exit} is visible to the thread that ends the loan.
 */
public final class LoanGate {
    /** What an attempt to end the loan found. */
    public enum Ending {
        /** No call is inside, and none can follow. */
        QUIET,
        /** Another thread is in mid-call, so the connection must not be lent again. */
        IN_MID_CALL,
        /** The loan had ended before. */
        TOO_LATE
    }

    private static final int ENDED = Integer.MIN_VALUE;

    /** The sign bit, set once and for good, above the number of calls inside. */
    private final AtomicInteger state = new AtomicInteger();

    /** Creates the gate of a live loan. */
    public LoanGate() {}

    /** Begins a call, which must then {@link #exit}. Returns false, and begins none, if the loan has ended. */
    public boolean enter() {
        if (state.getAndIncrement() >= 0) {
            return true;
        }
        exit();
        return false;
    }

    /** Finishes a call. */
    public void exit() {
        state.getAndDecrement();
    }

    /** Returns whether the loan is live. */
    public boolean isOpen() {
        return state.get() >= 0;
    }

    /** Returns whether the loan is live and no call is inside. */
    public boolean isOpenAndEmpty() {
        return state.get() == 0;
    }

    /** Ends the loan. Of any number of callers, only one gets a result other than {@link Ending#TOO_LATE}. */
    public Ending end() {
        int before = state.getAndUpdate(current -> current | ENDED);
        if (before < 0) {
            return Ending.TOO_LATE;
        }
        return before == 0 ? Ending.QUIET : Ending.IN_MID_CALL;
    }
}
