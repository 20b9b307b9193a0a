package io.millpond.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * One resource's state word, and every transition on it.
 *
 * <p>A loan is named by its <em>stamp</em>: the word that the state shows during an undisturbed fast loan of that
 * generation.
 */
public final class Entry extends EntryRecord {
    private static final long IDLE = 0;
    private static final long LENT = 1;
    private static final long HELD = 2;
    private static final long RESTING = 3;
    private static final long SEATED = 4;
    private static final long DEAD = 5;
    private static final long PHASE = 7;

    /** A node for this entry is in its queue, or on its way in or out. */
    private static final long QUEUED = 8;

    /** The borrower may end a loan by a store. Once cleared, never set again. */
    private static final long STORABLE = 16;

    /** Resting or seated, and due for a check. */
    private static final long STALE = 32;

    /** To be destroyed by whoever next owns it. Once set, never cleared. */
    private static final long DOOMED = 64;

    /** It was last freed while someone waited, so its next release must look at the clock. */
    private static final long CONTESTED = 128;

    private static final int GENERATION_SHIFT = 8;
    private static final long NEXT_GENERATION = 1L << GENERATION_SHIFT;
    private static final long GENERATION = -NEXT_GENERATION;
    private static final long FAST_LOAN = LENT | QUEUED | STORABLE;

    private static final VarHandle STATE = Handles.field(MethodHandles.lookup(), "state", long.class);
    private static final VarHandle RETURNED = Handles.field(MethodHandles.lookup(), "returned", long.class);
    private static final VarHandle TURNS = Handles.field(MethodHandles.lookup(), "turns", long.class);

    /** What became of an entry whose node left the queue. */
    enum Dequeued {
        TAKEN,
        CONDEMNED,
        RESTING,
        AT_RISK,
        BUSY
    }

    /** What came of condemning an entry. */
    enum Doomed {
        HELD,
        AT_RISK,
        LATER
    }

    private volatile long state;

    /** The stamp of the latest loan that a store ended. It never runs ahead of the state. */
    private volatile long returned;

    /**
     * Acquires plus releases in lanes, so odd during a lane's loan. Only the lane's thread writes it. Other threads may
     * see it late, so no loan's safety may rest on what they see.
     */
    private long turns;

    /** Makes this slot's tickets differ from all others. Set before the entry is published. */
    long slotCode;

    /** Makes this seating's lane tickets differ from all others. */
    long seatCode;

    @SuppressWarnings("unused") // Keeps the next object off the state's cache line.
    private long pad1, pad2, pad3, pad4, pad5;

    /** Starts held, counting on from the loans of the slot's earlier entries; or dead, if there is no resource. */
    Entry(Engine engine, int slot, int shard, int epoch, @Nullable Object resource, long earlierLoans) {
        super(engine, slot, shard, epoch, resource);
        long generation = earlierLoans << GENERATION_SHIFT;
        returned = stampOf(generation);
        state = generation | (resource == null ? DEAD : HELD) | (engine.settings.hasPlainReturns() ? STORABLE : 0);
    }

    // Beginning a loan

    /** Lends a free entry and leaves its node in the queue. */
    boolean tryLendInPlace() {
        long seen = state;
        if (seen == returned) {
            return swap(seen, seen + NEXT_GENERATION);
        }
        // The first test is implied by the second, and is the quicker way past an entry that this thread holds.
        return !has(seen, LENT)
                && (seen & ~(GENERATION | STORABLE | CONTESTED)) == (IDLE | QUEUED)
                && swap(seen, taken(seen, true));
    }

    /** Notes that the entry's node left the queue, and takes the entry if it is free. Call it once per node. */
    Dequeued dequeue(boolean lend) {
        while (true) {
            long seen = state;
            if (isFree(seen)) {
                boolean doomed = has(seen, DOOMED);
                if (swap(seen, taken(seen, lend && !doomed) & ~QUEUED)) {
                    return doomed ? Dequeued.CONDEMNED : Dequeued.TAKEN;
                }
            } else if (swap(seen, seen & ~QUEUED)) {
                if (phase(seen) == RESTING) {
                    return Dequeued.RESTING;
                }
                return mayEndUnseen(seen) ? Dequeued.AT_RISK : Dequeued.BUSY;
            }
        }
    }

    /** Takes a free entry, wherever its node is. */
    boolean tryTake(boolean lend) {
        for (long seen = state; isFree(seen) && !has(seen, DOOMED); seen = state) {
            if (swap(seen, taken(seen, lend))) {
                return true;
            }
        }
        return false;
    }

    /** Takes a resting entry. */
    boolean tryWake(boolean lend, boolean evenStale) {
        for (long seen = state; phase(seen) == RESTING && (evenStale || !has(seen, STALE)); seen = state) {
            if (swap(seen, taken(seen, lend))) {
                return true;
            }
        }
        return false;
    }

    /** Lends a held entry. */
    void lend() {
        STATE.getAndAdd(this, NEXT_GENERATION - HELD + LENT);
    }

    /** Notes the borrower of a new loan. */
    Entry heldBy(Thread thread) {
        if (holder != thread || favouredBy != null) {
            changeHands(thread, null);
        }
        return this;
    }

    Entry heldAsFavouriteBy(Thread thread) {
        if (favouredBy != thread) {
            changeHands(thread, thread);
        }
        return this;
    }

    /** Apart from its callers, as each store brings a collector barrier that is slow and bulky. */
    private void changeHands(Thread thread, @Nullable Thread asFavourite) {
        holder = thread;
        favouredBy = asFavourite;
    }

    /** Names the loan that the caller has just begun. */
    public long stamp() {
        return stampOf(state);
    }

    /** Returns the resource, or null if the loan has ended. */
    public @Nullable Object resourceOf(long stamp) {
        Object lent = resource;
        return isFastLoan(stamp) || isLive(state, stamp) ? lent : null;
    }

    // Ending a loan

    /** Ends an undisturbed loan without a CAS. Only the acquiring thread may call it. */
    boolean tryReturnByStore(long stamp) {
        if (!isFastLoan(stamp)) {
            return false;
        }
        RETURNED.setRelease(this, stamp);
        return true;
    }

    boolean isUndisturbed(long stamp) {
        return state == stamp;
    }

    /** Ends an undisturbed loan that no thread may end by a store. It reads before it swaps, to spare a failed CAS. */
    boolean tryReturnUndisturbed(long stamp) {
        return state == stamp && swap(stamp, stamp - LENT + IDLE);
    }

    /** Ends a loan that no one is waiting on, and whose entry still has its node. */
    boolean tryReturnQuietly(long stamp, boolean byStranger) {
        long seen = state;
        return (seen & (QUEUED | DOOMED | CONTESTED)) == QUEUED
                && isLive(seen, stamp)
                && swap(seen, ended(seen, IDLE, byStranger));
    }

    /** Ends a loan by making the entry idle. It may refuse for no lasting reason. */
    Idled tryReturnIdle(long stamp, boolean byStranger, boolean contested) {
        long seen = state;
        return isLive(seen, stamp) && !has(seen, DOOMED) && swap(seen, idle(ended(seen, IDLE, byStranger), contested))
                ? idledFrom(seen)
                : Idled.REFUSED;
    }

    /** Ends a loan and holds the entry. False means that the loan had already ended. */
    boolean takeBack(long stamp, boolean byStranger) {
        for (long seen = state; isLive(seen, stamp); seen = state) {
            if (swap(seen, ended(seen, HELD, byStranger))) {
                return true;
            }
        }
        return false;
    }

    /** Holds an entry that a store freed just as it lost its node or was doomed. */
    boolean tryHoldStray() {
        for (long seen = state; isFree(seen) && (seen & (QUEUED | DOOMED)) != QUEUED; seen = state) {
            if (swap(seen, taken(seen, false))) {
                return true;
            }
        }
        return false;
    }

    // Putting a held entry down

    /** What making an entry idle leaves for the caller to do. */
    enum Idled {
        DONE,
        NEEDS_NODE,
        REFUSED
    }

    /** Makes a held entry idle, unless it is doomed. */
    Idled makeIdle(boolean contested) {
        for (long seen = state; !has(seen, DOOMED); seen = state) {
            if (swap(seen, idle(seen, contested))) {
                return idledFrom(seen);
            }
        }
        return Idled.REFUSED;
    }

    /** Rests a held entry, unless it is doomed. */
    boolean rest(boolean stale) {
        for (long seen = state; !has(seen, DOOMED); seen = state) {
            if (swap(seen, inPhase(seen, RESTING) | (stale ? STALE : 0))) {
                return true;
            }
        }
        return false;
    }

    /** Ends a held entry's life. */
    void bury() {
        STATE.getAndAdd(this, DEAD - HELD);
    }

    // Housekeeping

    /** Rests an entry that is free or resting, provided that it has not been lent since it showed this activity. */
    boolean tryRestUnused(long activity, boolean stale) {
        long seen = state;
        return isAvailable(seen)
                && !has(seen, DOOMED)
                && activity(seen) == activity
                && swap(seen, (seen & ~PHASE) | RESTING | (stale ? STALE : 0));
    }

    /** Holds an entry that is free or resting, provided that it has not been lent since it showed this activity. */
    boolean tryHoldUnused(long activity) {
        long seen = state;
        return isAvailable(seen) && activity(seen) == activity && swap(seen, taken(seen, false));
    }

    /** Ends the loan that showed this activity, and holds the entry. */
    boolean tryReclaim(long activity) {
        long seen = state;
        return activity(seen) == activity && takeBack(stampOf(seen), true);
    }

    /** Makes sure that the entry is never lent again, and holds it if no one else does. */
    Doomed doom(Reason reason) {
        while (true) {
            long seen = state;
            if (phase(seen) == DEAD) {
                return Doomed.LATER;
            }
            if (!has(seen, DOOMED)) {
                fate = reason;
            }
            if (isAvailable(seen)) {
                if (swap(seen, taken(seen, false) | DOOMED)) {
                    return Doomed.HELD;
                }
            } else if (swap(seen, seen | DOOMED)) {
                return mayEndUnseen(seen) ? Doomed.AT_RISK : Doomed.LATER;
            }
        }
    }

    // Lanes

    /** Sets a held entry aside for a lane. */
    void seat() {
        STATE.getAndAdd(this, SEATED - HELD);
    }

    /** Holds a seated entry. False means that someone else unseated it. */
    boolean tryUnseat() {
        for (long seen = state; phase(seen) == SEATED; seen = state) {
            if (swap(seen, inPhase(seen, HELD))) {
                return true;
            }
        }
        return false;
    }

    /** Asks the lane to give this entry up for a check. */
    void markSeatStale() {
        long seen = state;
        if (phase(seen) == SEATED) {
            swap(seen, seen | STALE);
        }
    }

    boolean isLendableInLane() {
        return (state & (PHASE | DOOMED)) == SEATED;
    }

    /** For the lane's own thread. */
    long turns() {
        return turns;
    }

    void beginTurn() {
        turns++;
    }

    /**
     * The JIT moves no access across an opaque one. With a plain store it could lift a lane's checks out of the user's
     * loop, which would then never see a close.
     */
    void endTurn() {
        TURNS.setOpaque(this, turns + 1);
    }

    // Looking

    /** Twice the loans begun in this slot, less one during a loan. It changes whenever a loan begins or ends. */
    long activity() {
        return activity(state);
    }

    static boolean isOnLoan(long activity) {
        return (activity & 1) != 0;
    }

    long loans() {
        return (activity() + 1) >>> 1;
    }

    boolean isAvailable() {
        return isAvailable(state);
    }

    boolean isResting() {
        return phase(state) == RESTING;
    }

    boolean isSeated() {
        return phase(state) == SEATED;
    }

    boolean isDead() {
        return phase(state) == DEAD;
    }

    boolean isQueued() {
        return has(state, QUEUED);
    }

    boolean isStale() {
        return has(state, STALE);
    }

    boolean isDoomed() {
        return has(state, DOOMED);
    }

    static long generationOf(long stamp) {
        return stamp >>> GENERATION_SHIFT;
    }

    private long activity(long seen) {
        long laneTurns = (long) TURNS.getOpaque(this);
        // A lane's loan is over once its entry is unseated by force.
        long closingTurn = phase(seen) == SEATED ? 0 : laneTurns & 1;
        return 2 * generationOf(seen) + laneTurns + closingTurn - (isLive(seen, stampOf(seen)) ? 1 : 0);
    }

    /** Whether the loan was live and undisturbed. In the other order, a later loan's store could pass for none. */
    private boolean isFastLoan(long stamp) {
        return returned != stamp && state == stamp;
    }

    private boolean isLive(long seen, long stamp) {
        return ((seen ^ stamp) & (GENERATION | PHASE)) == 0 && returned - stamp < 0;
    }

    private boolean isFree(long seen) {
        return phase(seen) == IDLE || (phase(seen) == LENT && returned == stampOf(seen));
    }

    private boolean isAvailable(long seen) {
        return phase(seen) == RESTING || isFree(seen);
    }

    /** Whether the borrower may be past its check of this state, and about to store. */
    private static boolean mayEndUnseen(long seen) {
        return seen == stampOf(seen);
    }

    private static long taken(long seen, boolean lend) {
        return lend ? inPhase(seen, LENT) + NEXT_GENERATION : inPhase(seen, HELD);
    }

    private static long ended(long seen, long phase, boolean byStranger) {
        return inPhase(byStranger ? seen & ~STORABLE : seen, phase);
    }

    private static long idle(long seen, boolean contested) {
        return inPhase(seen & ~CONTESTED, IDLE) | QUEUED | (contested ? CONTESTED : 0);
    }

    private static Idled idledFrom(long seen) {
        return has(seen, QUEUED) ? Idled.DONE : Idled.NEEDS_NODE;
    }

    private static long inPhase(long seen, long phase) {
        return (seen & ~(PHASE | STALE)) | phase;
    }

    private static long stampOf(long seen) {
        return (seen & GENERATION) | FAST_LOAN;
    }

    private static long phase(long seen) {
        return seen & PHASE;
    }

    private static boolean has(long seen, long flag) {
        return (seen & flag) != 0;
    }

    private boolean swap(long expected, long next) {
        return (long) STATE.compareAndExchange(this, expected, next) == expected;
    }
}
