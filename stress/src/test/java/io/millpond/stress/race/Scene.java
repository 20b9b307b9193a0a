package io.millpond.stress.race;

import io.millpond.Lane;
import io.millpond.Lease;
import io.millpond.Lifecycle;
import io.millpond.Pool;
import io.millpond.PoolClosedException;
import io.millpond.PoolConfig;
import io.millpond.PoolTimeoutException;
import io.millpond.stress.rig.Clockwork;
import io.millpond.stress.rig.Fault;
import io.millpond.stress.rig.Handle;
import io.millpond.stress.rig.Item;
import io.millpond.stress.rig.Ledger;
import io.millpond.stress.rig.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * A real pool, set up for one race, and a record of what each thread saw. Make it on the thread that plays the first
 * move, which then owns the contested loan, and audit it there once all moves are over.
 *
 * <p>A call that began after a refresh, eviction, suspension or shutdown had returned must respect it. One that
 * overlaps may go either way.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Futures are kept in a list, and callbacks report to the verdict.
public final class Scene {
    /** The time limit that a housekeeping move makes fall due. */
    static final Duration LIMIT = Duration.ofSeconds(1);

    /** Longer than any race. */
    static final Duration FOREVER = LIMIT.multipliedBy(20);

    static final int GROWN_SIZE = 3;

    final Verdict verdict = new Verdict();
    final Clockwork clockwork = new Clockwork();
    final Start start;
    final List<Move> moves;
    final Ledger ledger;
    final Pool<Item> pool;
    final Queue<Borrowing> borrowings = new ConcurrentLinkedQueue<>();
    final Queue<CompletableFuture<Lease<Item>>> futures = new ConcurrentLinkedQueue<>();

    /** The futures that were in line before the race, oldest first. */
    final List<CompletableFuture<Lease<Item>>> earlyWaiters = new ArrayList<>();

    /** The loan that the endings aim at, if there is one. */
    Borrowing contested;

    Lane<Item> lane;
    volatile boolean suspended;
    volatile boolean closed;

    /** Whether a caller that was not in line before the race got a loan. */
    volatile boolean newcomerServed;

    private final Thread firstThread = Thread.currentThread();
    private final AtomicBoolean housekeeping = new AtomicBoolean();

    /** Items with lower ids may not be lent again. */
    private final AtomicLong bannedBelow = new AtomicLong();

    private volatile Thread blocked;

    private Scene(Start start, List<Move> moves) {
        this.start = start;
        this.moves = moves;
        ledger = new Ledger(verdict, moves.contains(Move.GROW) ? GROWN_SIZE : start.size());
        ledger.resets = start.resets();
        ledger.loansMayGoUnseen = moves.contains(Move.CANCEL);
        ledger.loansMayBeCutShort = moves.contains(Move.RECLAIM_LEAK) || moves.contains(Move.CLOSE_NOW);
        Lifecycle<Item> lifecycle = Lifecycle.of(ledger::create, Item::destroy).validate(Item::check);
        PoolConfig.Builder settings = clockwork.settings().acquireTimeout(Duration.ZERO);
        moves.forEach(move -> move.configure(settings));
        start.configure(settings);
        pool = Pool.open(start.resets() ? lifecycle.reset(Item::reset) : lifecycle, settings.build());
        clockwork.settle();
        start.arrange(this);
        if (moves.stream().anyMatch(Move::isAgeing)) {
            clockwork.advance(LIMIT.dividedBy(4));
        }
        if (futures.isEmpty() && (moves.contains(Move.CANCEL) || moves.contains(Move.TIME_OUT))) {
            await(LIMIT);
        }
        newcomerServed = false;
    }

    public static Scene arrange(Start start, List<Move> moves) {
        return new Scene(start, moves);
    }

    /** Plays one move on the calling thread, and returns a word for what it saw. */
    public String play(Move move) {
        try {
            return move.play(this);
        } catch (PoolClosedException refused) {
            noteRefusal(refused);
            return "closed";
        } catch (RuntimeException unexpected) {
            verdict.crashed(unexpected);
            return "crashed";
        }
    }

    /** Ends the scene, and returns one of the words of {@link Audit} or a description of the first fault. */
    public String audit() {
        String finding = Audit.SOUND;
        try {
            finding = new Audit(this).run();
        } catch (RuntimeException unexpected) {
            verdict.crashed(unexpected);
        }
        return verdict.failure() == null ? finding : verdict.failure().getMessage() + " in " + this;
    }

    /** Runs the housekeeper at the present time, for a thread that waits for a blocked one. */
    public void tend() {
        housekeep(Duration.ZERO);
    }

    /** Reports a blocked thread that nothing woke, and lets it go. */
    public void giveUpOnBlocked() {
        verdict.report(Fault.SLEPT, "a blocked thread was never woken");
        interruptBlocked();
    }

    public int idle() {
        return pool.stats().idle();
    }

    @Override
    public String toString() {
        return start + " " + moves;
    }

    // Borrowing

    Borrowing tryLease() {
        return borrow(() -> Handle.of(pool.tryAcquire()));
    }

    Borrowing tryTicket() {
        return borrow(() -> Handle.of(pool.tickets(), pool.tickets().tryAcquire()));
    }

    Borrowing cycle() {
        Borrowing borrowing = tryLease();
        if (borrowing != null) {
            end(borrowing, false);
        }
        return borrowing;
    }

    CompletableFuture<Lease<Item>> await(Duration timeout) {
        return await(timeout, false);
    }

    void addEarlyWaiter() {
        earlyWaiters.add(await(moves.contains(Move.TIME_OUT) ? LIMIT : FOREVER, true));
    }

    String block() {
        Rules rules = rules();
        blocked = Thread.currentThread();
        try {
            begin(Handle.of(pool.acquire(FOREVER)), rules, false);
            return "lent";
        } catch (InterruptedException interrupted) {
            return "interrupted";
        } catch (PoolTimeoutException timedOut) {
            return "timed out";
        }
    }

    void interruptBlocked() {
        while (blocked == null) {
            Thread.onSpinWait();
        }
        blocked.interrupt();
    }

    Borrowing borrowFromLane() {
        lane = reserve();
        return borrow(() -> Handle.of(lane, lane.acquire()));
    }

    /** Borrows twice, as the first loan opens the lane's fast path and the second takes it. */
    Borrowing passThroughLane() {
        try (Lane<Item> own = reserve()) {
            Borrowing first = cycleIn(own);
            cycleIn(own);
            return first;
        } catch (PoolTimeoutException nothingFree) {
            return null;
        }
    }

    private Borrowing cycleIn(Lane<Item> own) {
        Borrowing borrowing = borrow(() -> Handle.of(own, own.tryAcquire()));
        if (borrowing != null) {
            end(borrowing, false);
            // No other thread may look at it later.
            borrowing.audit(ledger);
            borrowings.remove(borrowing);
        }
        return borrowing;
    }

    // Ending

    String look() {
        if (!mayTouchContested()) {
            return "nothing";
        }
        boolean wasEnded = contested.wasEnded();
        Item seen = contested.handle.item();
        verdict.require(seen == null || !wasEnded, Fault.WRONG_ENDING, "get worked on a loan that had ended");
        verdict.require(seen == null || seen == contested.item, Fault.TWO_HOLDERS, "get gave another resource");
        return seen == null ? "over" : "live";
    }

    String endContested(boolean destroy) {
        if (!mayTouchContested()) {
            return "nothing";
        }
        boolean won = end(contested, destroy);
        if (lane != null) {
            lane.poll();
        }
        return !contested.handle.tellsWinner() ? "done" : won ? "ended" : "ignored";
    }

    boolean end(Borrowing borrowing, boolean destroy) {
        return borrowing.end(destroy, isBanned(borrowing.item));
    }

    String cancel() {
        return futures.element().cancel(false) ? "cancelled" : "too late";
    }

    // Managing

    /** Only one thread at a time may drive a housekeeper, so a second one just moves the clock. */
    void housekeep(Duration span) {
        clockwork.skip(span);
        if (housekeeping.compareAndSet(false, true)) {
            int steps = 0;
            while (steps < 4 && clockwork.step()) {
                steps++;
            }
            housekeeping.set(false);
        }
    }

    /** Evicts the oldest item, which keeps the banned ones a prefix. */
    void evict() {
        for (Item item : ledger.alive()) {
            if (item.id == 0 && pool.evict(item)) {
                bannedBelow.accumulateAndGet(1, Math::max);
            }
        }
    }

    void refresh() {
        long madeBefore = ledger.created();
        pool.refresh();
        bannedBelow.accumulateAndGet(madeBefore, Math::max);
    }

    void suspend() {
        pool.suspend();
        suspended = !moves.contains(Move.RESUME);
    }

    void close(Runnable closing) {
        closing.run();
        closed = true;
    }

    boolean isBanned(Item item) {
        return closed || item.id < bannedBelow.get();
    }

    /** What had already been ruled out when a call began. */
    private record Rules(long bannedBelow, boolean barred) {}

    private Rules rules() {
        return new Rules(bannedBelow.get(), isBarred());
    }

    private boolean isBarred() {
        return suspended || closed;
    }

    private Borrowing borrow(Supplier<Handle> attempt) {
        Rules rules = rules();
        return begin(attempt.get(), rules, false);
    }

    private CompletableFuture<Lease<Item>> await(Duration timeout, boolean early) {
        Rules atCall = rules();
        CompletableFuture<Lease<Item>> future = pool.acquireAsync(timeout);
        futures.add(future);
        future.whenComplete((lease, refusal) -> {
            if (refusal == null) {
                begin(Handle.of(lease), new Rules(atCall.bannedBelow(), atCall.barred() && isBarred()), early);
            } else {
                noteRefusal(refusal);
            }
        });
        return future;
    }

    private Borrowing begin(Handle handle, Rules rules, boolean early) {
        if (handle == null) {
            return null;
        }
        verdict.require(!rules.barred(), Fault.FORBIDDEN_LOAN, "lent while suspended or closed");
        Item item = handle.item();
        if (item == null) {
            verdict.require(ledger.loansMayBeCutShort, Fault.WRONG_ENDING, "a new loan had already ended");
            return null;
        }
        verdict.require(item.id >= rules.bannedBelow(), Fault.FORBIDDEN_LOAN, "lent after a refresh or eviction");
        if (!early) {
            newcomerServed = true;
        }
        Borrowing borrowing = new Borrowing(handle, item);
        borrowings.add(borrowing);
        return borrowing;
    }

    private void noteRefusal(Throwable refusal) {
        boolean hasCause = refusal instanceof PoolClosedException
                ? moves.contains(Move.SHUTDOWN) || moves.contains(Move.CLOSE_NOW)
                : refusal instanceof CancellationException
                        || (refusal instanceof PoolTimeoutException && clockwork.now() >= LIMIT.toNanos());
        if (!hasCause) {
            verdict.report(Fault.WRONG_REFUSAL, refusal.toString());
        }
    }

    private boolean mayTouchContested() {
        return contested != null && (lane == null || Thread.currentThread() == firstThread);
    }

    private Lane<Item> reserve() {
        try {
            return pool.reserve(1);
        } catch (InterruptedException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
