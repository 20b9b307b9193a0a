package io.millpond.engine;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Begins loans. Each method returns an entry that is lent to the calling thread. */
public final class Lender extends Affinity {
    /** A few microseconds in all: far cheaper than parking, if another core is about to release. */
    private static final int SPINS = Engine.CORES > 1 ? 32 : 0;

    private static final int PAUSES_PER_SPIN = 8;

    private static MethodHandle acquireSlowly =
            OutOfLine.method(MethodHandles.lookup(), "acquireSlowly", Entry.class, long.class);

    private final Gate gate;

    Lender(Engine engine) {
        super(engine);
        gate = engine.gate;
    }

    /** Lends any free entry. On a miss it starts growth and returns null. */
    public @Nullable Entry tryAcquire() {
        Entry entry = tryUsual();
        return entry != null ? entry : tryAcquireSlowly();
    }

    /** Waits for an entry for as long as the settings say. */
    public Entry acquire() throws InterruptedException {
        return acquire(Engine.USUAL_TIMEOUT);
    }

    /** Waits for an entry, or throws the observer's exception. */
    public Entry acquire(long timeout) throws InterruptedException {
        Entry entry = tryUsual();
        try {
            return entry != null ? entry : (Entry) acquireSlowly.invokeExact(this, timeout);
        } catch (Throwable thrown) {
            throw OutOfLine.rethrow(thrown);
        }
    }

    /** Lends an entry if a caller with this timeout need not wait for it, or returns null. */
    public @Nullable Entry tryAtOnce(long timeout) {
        Entry entry = tryUsual();
        return entry != null ? entry : tryOthers(timeout == 0);
    }

    private @Nullable Entry tryAcquireSlowly() {
        Entry entry = tryOthers(true);
        if (entry == null) {
            if (gate.isClosed()) {
                throw engine.refusals.exception(Refusal.CLOSED, 0);
            }
            engine.creator.want();
        }
        return entry;
    }

    @SuppressWarnings("UnusedMethod") // Called out of line.
    private Entry acquireSlowly(long asked) throws InterruptedException {
        long timeout = engine.timeout(asked);
        Entry entry = tryOthers(timeout == 0);
        return entry != null ? entry : await(timeout);
    }

    private Entry await(long timeout) throws InterruptedException {
        boolean checksEveryLoan = engine.settings.checks().onEveryLoan();
        Entry entry = timeout > Time.MILLISECOND && !checksEveryLoan ? spin() : null;
        if (entry != null) {
            return entry;
        }
        long arrivedAt = engine.now();
        long deadline = Time.after(arrivedAt, timeout);
        if (timeout > 0 && checksEveryLoan) {
            entry = takeChecked(arrivedAt, deadline);
        }
        if (entry == null) {
            ParkedWaiter waiter = new ParkedWaiter(engine, arrivedAt, deadline);
            waiter.join(true);
            entry = waiter.await();
        }
        entry.lend();
        return begin(entry);
    }

    private @Nullable Entry spin() {
        for (int spin = 0; spin < SPINS && engine.handoff.isEmpty() && engine.capacity.isFull(); spin++) {
            for (int pause = 0; pause < PAUSES_PER_SPIN; pause++) {
                Thread.onSpinWait();
            }
            Entry entry = tryOthers(false);
            if (entry != null) {
                return entry;
            }
        }
        return null;
    }

    /** Checks free entries on this thread until one passes, and returns it held. */
    private @Nullable Entry takeChecked(long arrivedAt, long deadline) {
        while (mayBarge()) {
            Entry entry = engine.stock.takeAny(false);
            if (entry == null || isFitToLend(entry)) {
                return entry;
            }
            long now = engine.now();
            if (now >= deadline) {
                throw engine.refusals.exception(Refusal.TIMEOUT, now - arrivedAt);
            }
        }
        return null;
    }

    /** After false, the caller no longer holds the entry. */
    private boolean isFitToLend(Entry entry) {
        if (!engine.returns.passesCheck(entry)) {
            return false;
        }
        // A check can take long enough for a refresh or a suspension to come and return.
        boolean overtaken = entry.isDoomed() || !gate.isLending();
        if (overtaken) {
            engine.returns.restUnchecked(entry);
        }
        return !overtaken;
    }

    private @Nullable Entry tryOthers(boolean evenStale) {
        if (!mayBarge()) {
            return null;
        }
        Entry entry = gate.isClear() ? null : tryLendStacked();
        if (entry == null) {
            entry = evenStale ? engine.stock.takeAny(true) : engine.stock.takeFresh(true);
        }
        return entry == null ? null : begin(entry);
    }

    /** Whether a newcomer may take a free entry. It first helps to serve anyone who is owed one. */
    boolean mayBarge() {
        if (engine.handoff.isOwed()) {
            engine.handoff.pump();
            if (engine.handoff.isOwed()) {
                return false;
            }
        }
        return gate.isLending();
    }

    private Entry begin(Entry entry) {
        return begin(entry, Thread.currentThread(), traceIfWanted());
    }

    /** Notes who has a newly lent entry. */
    Entry begin(Entry entry, Thread holder, @Nullable Throwable origin) {
        if (origin != null) {
            entry.origin = origin;
        }
        if (engine.settings.tracking().holdTiming()) {
            entry.lentAt = engine.now();
        }
        return entry.heldBy(holder);
    }

    @Nullable
    Throwable traceIfWanted() {
        return engine.settings.tracking().leakTracing() ? new Throwable("The resource was acquired here") : null;
    }
}
