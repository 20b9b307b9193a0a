package io.millpond.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Lends a lane's entries to its one thread with plain loads and stores.
 *
 * <p>A ticket names a seat and its entry's count of turns, in a {@link TicketCode} that is drawn afresh for each seating.
 * The first seat is always tried first, so a loan of it touches nothing else.
 */
public final class LaneDesk {
    private static final VarHandle FAST_FOR = Handles.field(MethodHandles.lookup(), "fastFor", Thread.class);

    private final Engine engine;
    private final Seating seating;
    private final Entry[] entries;

    /** Set once, under this desk's lock, which covers whatever is done to a lane that has no running owner. */
    private volatile @Nullable Thread owner;

    /**
     * The owner, while it may lend the first seat with no other check and no reset. Only the owner sets it, and any
     * {@link #signal} clears it.
     */
    private @Nullable Thread fastFor;

    /** The first seat's entry for as long as {@code fastFor} is set, which saves the fast path an array access. */
    private Entry first;

    private boolean closed;

    private LaneDesk(Engine engine, Seating seating) {
        this.engine = engine;
        this.seating = seating;
        entries = seating.entries;
        first = entries[0];
    }

    public static LaneDesk reserve(Engine engine, int size) throws InterruptedException {
        LaneDesk desk = new LaneDesk(engine, Seating.fill(engine, size, engine.timeout()));
        engine.lanes.add(desk);
        return desk;
    }

    /** Makes the lane look at its entries again, at its next loan and its next poll. Any thread may call it. */
    void signal() {
        seating.askForReview();
        // It reads too, which orders it after the owner's write for every later plain read.
        FAST_FOR.getAndSet(this, null);
    }

    /** Returns a ticket, or throws the observer's exception. */
    public long acquire() {
        return mayLendFirst() ? lend(first) : acquireAnother();
    }

    /** Returns a ticket, or zero. */
    public long tryAcquire() {
        return mayLendFirst() ? lend(first) : tryAcquireAnother();
    }

    /** Returns the resource, or null if the ticket is not that of a live loan. */
    public @Nullable Object get(long ticket) {
        Entry entry = isFastLoan(ticket) ? first : liveEntryOf(ticket);
        return entry == null ? null : entry.resource;
    }

    public boolean release(long ticket) {
        if (isFastLoan(ticket)) {
            first.endTurn();
            return true;
        }
        return releaseAnother(ticket);
    }

    private boolean mayLendFirst() {
        return Thread.currentThread() == fastFor && !Entry.isOnLoan(first.turns());
    }

    private boolean isFastLoan(long ticket) {
        return Thread.currentThread() == fastFor && isLoanOf(first, ticket);
    }

    /** Between loans the count is even, and spells a number that is never issued. */
    private static boolean isLoanOf(Entry entry, long ticket) {
        return ticketOf(entry) == ticket;
    }

    private boolean releaseAnother(long ticket) {
        Entry entry = liveEntryOf(ticket);
        if (entry == null) {
            return false;
        }
        entry.endTurn();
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
        entry.endTurn();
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
        engine.lanes.remove(this);
        seating.close(orphaned);
    }

    private long acquireAnother() {
        long ticket = tryAcquireAnother();
        if (ticket == 0) {
            String problem =
                    engine.gate.isSuspended() ? "is suspended" : "has nothing free in this lane of " + entries.length;
            throw engine.refusals.explain(Refusal.TIMEOUT, problem);
        }
        return ticket;
    }

    private long tryAcquireAnother() {
        if (Thread.currentThread() != owner || closed) {
            claim();
        }
        if (fastFor == null && allowsFastLoans()) {
            openFastPath();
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

    private boolean allowsFastLoans() {
        return !engine.settings.checks().resets() && entries[0].isLendableInLane() && engine.gate.isLending();
    }

    /** It writes and then looks again, so either it sees a change or that change's signal undoes the write. */
    private void openFastPath() {
        first = entries[0];
        FAST_FOR.setVolatile(this, Thread.currentThread());
        if (!allowsFastLoans()) {
            fastFor = null;
        }
    }

    private long lendAny() {
        if (!engine.gate.isLending()) {
            return 0;
        }
        int seat = isFree(entries[0]) ? 0 : seating.pop();
        return seat < 0 ? 0 : lend(entries[seat]);
    }

    private static boolean isFree(Entry entry) {
        return !Entry.isOnLoan(entry.turns()) && entry.isLendableInLane();
    }

    private static long lend(Entry entry) {
        entry.beginTurn();
        return ticketOf(entry);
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

    private static long ticketOf(Entry entry) {
        return TicketCode.ticket(entry.seatCode, entry.turns());
    }

    private static int seatOf(long ticket) {
        return TicketCode.placeOf(ticket) - 1;
    }

    private synchronized void claim() {
        checkThread();
        if (closed) {
            throw engine.refusals.explain(Refusal.CLOSED, "cannot lend from a lane that is closed");
        }
        Thread thread = Thread.currentThread();
        owner = thread;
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
