package io.millpond.stress.race;

import io.millpond.stress.rig.Fault;
import io.millpond.stress.rig.Handle;
import io.millpond.stress.rig.Item;
import io.millpond.stress.rig.Ledger;
import java.util.concurrent.atomic.AtomicInteger;

/** One loan that a race saw begin, and that any number of threads may try to end. */
final class Borrowing {
    final Handle handle;
    final Item item;

    private final AtomicInteger winners = new AtomicInteger();
    private boolean left;
    private volatile boolean ended;

    Borrowing(Handle handle, Item item) {
        this.handle = handle;
        this.item = item;
        item.enter();
    }

    /** Returns whether the pool said that this call ended the loan. */
    boolean end(boolean destroy, boolean lastLoan) {
        leave(lastLoan);
        boolean won = handle.end(destroy);
        ended = true;
        if (won) {
            winners.incrementAndGet();
        }
        return won;
    }

    /** Stops using the item. The lock makes a racing ending wait until that has been done, exactly once. */
    synchronized void leave(boolean lastLoan) {
        if (!left) {
            left = true;
            if (lastLoan) {
                item.ban();
            }
            item.leave();
        }
    }

    boolean wasEnded() {
        return ended;
    }

    boolean isLive() {
        return handle.item() != null;
    }

    /** For when no thread is at work. */
    void audit(Ledger ledger) {
        if (ended) {
            ledger.verdict.require(!isLive(), Fault.WRONG_ENDING, "a loan is live after it was ended");
        } else if (!ledger.loansMayBeCutShort) {
            ledger.verdict.require(isLive(), Fault.WRONG_ENDING, "a loan ended under its holder");
        }
        int fewest = ended && handle.tellsWinner() && !ledger.loansMayBeCutShort ? 1 : 0;
        ledger.verdict.require(winners.get() >= fewest, Fault.WRONG_ENDING, "no call ended the loan");
        ledger.verdict.require(winners.get() <= 1, Fault.WRONG_ENDING, "two calls ended one loan");
    }
}
