package io.millpond.engine;

import org.jspecify.annotations.Nullable;

/**
 * Lends a lane's entries to its one thread with plain loads and stores.
 *
 * <p>A ticket is the entry's count of turns, spread out and added to a code that is drawn afresh for each seating and
 * ends in the seat's number. The first seat is always tried first, so a loan of it touches nothing else.
 */
public final class LaneDesk {
    private static final long TURN_STEP = 0x9E3779B97F5L << TicketOffice.SLOT_BITS;

    private final Engine engine;
    private final Seating seating;
    private final Entry[] entries;

    /** Set once, under this desk's lock, which covers whatever is done to a lane that has no running owner. */
    private volatile @Nullable Thread owner;

    /** The owner while the lane is open and has no reset to run, so that one comparison covers all three. */
    private @Nullable Thread fastFor;

    /** Kept equal to the first seat's entry, which saves the fast path an array access. */
    private Entry first;

    private boolean closed;

    private LaneDesk(Engine engine, Seating seating) {
        this.engine = engine;
        this.seating = seating;
        entries = seating.entries;
        first = entries[0];
        seating.onFirstSeatChange(entry -> first = entry);
    }

    public static LaneDesk reserve(Engine engine, int size) throws InterruptedException {
        return new LaneDesk(
                engine, Seating.fill(engine, size, engine.settings.waiting().timeout()));
    }

    /** Returns a ticket, or throws the observer's exception. */
    public long acquire() {
        return Thread.currentThread() == fastFor && isFree(first) ? lend(first) : acquireAnother();
    }

    /** Returns a ticket, or zero. */
    public long tryAcquire() {
        return Thread.currentThread() == fastFor && isFree(first) ? lend(first) : tryAcquireAnother();
    }

    /** Returns the resource, or null if the ticket is not that of a live loan. */
    public @Nullable Object get(long ticket) {
        Entry entry = isFastLoan(ticket) ? first : liveEntryOf(ticket);
        return entry == null ? null : entry.resource;
    }

    public boolean release(long ticket) {
        if (isFastLoan(ticket)) {
            first.setTurns(first.turns() + 1);
            return true;
        }
        return releaseAnother(ticket);
    }

    private boolean isFastLoan(long ticket) {
        return Thread.currentThread() == fastFor && first.isLendableInLane() && isLoanOf(first, ticket);
    }

    /** Between loans the count is even, and spells a number that is never issued. */
    private static boolean isLoanOf(Entry entry, long ticket) {
        return ticketOf(entry, entry.turns()) == ticket;
    }

    private boolean releaseAnother(long ticket) {
        Entry entry = liveEntryOf(ticket);
        if (entry == null) {
            return false;
        }
        entry.setTurns(entry.turns() + 1);
        if (fastFor == null || !entry.isLendableInLane()) {
            tidyAfter(seatOf(ticket), entry);
        } else {
            seating.push(seatOf(ticket));
        }
        return true;
    }

    public boolean invalidate(long ticket) {
        Entry entry = liveEntryOf(ticket);
        if (entry == null) {
            return false;
        }
        entry.setTurns(entry.turns() + 1);
        seating.vacate(seatOf(ticket), Reason.INVALIDATED);
        return true;
    }

    public int poll() {
        return Thread.currentThread() == owner && !closed ? seating.review() : pollUnowned();
    }

    private synchronized int pollUnowned() {
        checkThread();
        return closed ? 0 : seating.review();
    }

    /** Any thread may close a lane whose owner has ended. What that one had on loan can never come back. */
    public synchronized void close() {
        Thread thread = owner;
        boolean orphaned = thread != null && !thread.isAlive();
        if (!orphaned) {
            checkThread();
        }
        closed = true;
        fastFor = null;
        seating.close(orphaned);
    }

    private long acquireAnother() {
        long ticket = tryAcquireAnother();
        if (ticket == 0) {
            throw engine.refusals.explain(Refusal.TIMEOUT, "has nothing free in this lane of " + entries.length);
        }
        return ticket;
    }

    private long tryAcquireAnother() {
        if (Thread.currentThread() != owner || closed) {
            claim();
        }
        long ticket = lendAny();
        if (ticket == 0 && seating.review() > 0) {
            ticket = lendAny();
        }
        if (ticket == 0 && engine.gate.isClosed()) {
            throw engine.refusals.exception(Refusal.CLOSED, 0);
        }
        return ticket;
    }

    private long lendAny() {
        int seat = isFree(entries[0]) ? 0 : seating.pop();
        return seat < 0 ? 0 : lend(entries[seat]);
    }

    private static boolean isFree(Entry entry) {
        return !Entry.isOnLoan(entry.turns()) && entry.isLendableInLane();
    }

    private static long lend(Entry entry) {
        long turn = entry.turns() + 1;
        entry.setTurns(turn);
        return ticketOf(entry, turn);
    }

    private void tidyAfter(int seat, Entry entry) {
        Object resource = entry.resource;
        if (resource != null && !engine.returns.resets(resource)) {
            seating.vacate(seat, Reason.FAILED_RESET);
        } else if (closed || !entry.isLendableInLane()) {
            seating.vacate(seat, null);
        } else {
            seating.push(seat);
        }
    }

    private @Nullable Entry liveEntryOf(long ticket) {
        checkThread();
        int seat = seatOf(ticket);
        if (seat < 0 || seat >= entries.length) {
            return null;
        }
        Entry entry = entries[seat];
        return isLoanOf(entry, ticket) && entry.isSeated() ? entry : null;
    }

    private static long ticketOf(Entry entry, long turn) {
        return turn * TURN_STEP + entry.seatCode;
    }

    private static int seatOf(long ticket) {
        return ((int) ticket & TicketOffice.SLOT_MASK) - 1;
    }

    private synchronized void claim() {
        checkThread();
        if (closed) {
            throw engine.refusals.explain(Refusal.CLOSED, "cannot lend from a lane that is closed");
        }
        Thread thread = Thread.currentThread();
        owner = thread;
        fastFor = engine.settings.checks().resets() ? null : thread;
        seating.belongTo(thread);
    }

    private void checkThread() {
        Thread thread = owner;
        if (thread != null && thread != Thread.currentThread()) {
            throw new IllegalStateException(
                    "This lane of pool " + engine.name + " belongs to thread " + Holding.nameOf(thread));
        }
    }
}
