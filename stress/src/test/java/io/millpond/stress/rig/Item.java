package io.millpond.stress.rig;

import java.util.concurrent.atomic.AtomicBoolean;

/** A pooled resource that notices being misused. */
public final class Item {
    /** Counts from zero, in order of creation. */
    public final long id;

    /** Plain memory, which only the pool orders between holders. */
    public long uses;

    /** Makes its next check fail. */
    public volatile boolean broken;

    private final Ledger ledger;
    private final AtomicBoolean held = new AtomicBoolean();
    private final AtomicBoolean destroyed = new AtomicBoolean();
    private boolean dirty;
    private boolean banned;

    Item(Ledger ledger, long id) {
        this.ledger = ledger;
        this.id = id;
    }

    /** A holder calls this as soon as it has the resource. */
    public void enter() {
        Verdict verdict = ledger.verdict;
        verdict.require(held.compareAndSet(false, true), Fault.TWO_HOLDERS, "lent while it had a holder");
        verdict.require(!destroyed.get() || ledger.loansMayBeCutShort, Fault.FORBIDDEN_LOAN, "lent once destroyed");
        verdict.require(!banned, Fault.FORBIDDEN_LOAN, "lent again after a loan that had to be its last");
        verdict.require(!dirty, Fault.WRONG_RESET, "lent without a reset");
        dirty = ledger.resets;
        uses++;
    }

    /** A holder calls this before it ends a loan after which the resource may not be lent again. */
    public void ban() {
        banned = true;
    }

    /** A holder calls this just before it ends the loan. */
    public void leave() {
        held.lazySet(false);
    }

    public boolean isHeld() {
        return held.get();
    }

    public boolean isDestroyed() {
        return destroyed.get();
    }

    public boolean check() {
        ledger.verdict.require(!held.get(), Fault.TWO_HOLDERS, "checked while it had a holder");
        return !broken;
    }

    public void reset() {
        ledger.verdict.require(!held.get(), Fault.TWO_HOLDERS, "reset while it had a holder");
        ledger.verdict.require(dirty || ledger.loansMayGoUnseen, Fault.WRONG_RESET, "reset twice for one loan");
        dirty = false;
    }

    public void destroy() {
        ledger.verdict.require(!held.get() || ledger.loansMayBeCutShort, Fault.WRONG_DESTROY, "destroyed on loan");
        ledger.verdict.require(destroyed.compareAndSet(false, true), Fault.WRONG_DESTROY, "destroyed twice");
        ledger.noteDestroyed(this);
    }

    @Override
    public String toString() {
        return "item " + id;
    }
}
