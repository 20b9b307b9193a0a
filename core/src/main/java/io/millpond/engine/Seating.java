package io.millpond.engine;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which entries sit in a lane, and how they come and go. Only the lane's thread uses it, but to ask for a review. */
final class Seating {
    /** An empty seat holds the pool's dead entry, which no ticket matches. */
    final Entry[] entries;

    private final Engine engine;
    private final Entry empty;
    private final @Nullable SeatWaiter[] waiters;

    /** Seats, the first aside, that may be lendable. */
    private final int[] stack;

    private final boolean[] stacked;
    private int depth;
    private int seatsWaiting;
    private boolean needsReview = true;

    /** Other threads' way of setting {@code needsReview}. */
    private volatile boolean signalled;

    private Seating(Engine engine, int size) {
        this.engine = engine;
        empty = engine.slots.get(0);
        entries = new Entry[size];
        waiters = new SeatWaiter[size];
        stack = new int[size];
        stacked = new boolean[size];
    }

    /** Waits in line for every seat at once, so that they are made in parallel. On failure it keeps nothing. */
    static Seating fill(Engine engine, int size, long timeout) throws InterruptedException {
        long now = engine.now();
        List<Entry> held = new ArrayList<>();
        List<ParkedWaiter> line = new ArrayList<>();
        Seating seating = new Seating(engine, size);
        int awaited = 0;
        try {
            while (held.size() + line.size() < size) {
                Entry spare = line.isEmpty() && engine.lender.mayBarge() ? seating.takeSpare(timeout == 0) : null;
                if (spare != null) {
                    held.add(spare);
                } else {
                    ParkedWaiter waiter = new ParkedWaiter(engine, now, Time.after(now, timeout));
                    waiter.join(false);
                    line.add(waiter);
                }
            }
            while (awaited < line.size()) {
                held.add(line.get(awaited++).await());
            }
        } finally {
            if (held.size() < size) {
                line.subList(awaited, line.size()).forEach(waiter -> waiter.abandon(engine.returns::circulateUnseated));
                held.forEach(engine.returns::circulateUnseated);
            }
        }
        engine.capacity.addSeats(size);
        for (int seat = size - 1; seat >= 0; seat--) {
            held.get(seat).seat();
            seating.install(seat, held.get(seat));
        }
        return seating;
    }

    void askForReview() {
        signalled = true;
    }

    /** Names the lane's thread as the holder of its entries, for reports. */
    void belongTo(Thread owner) {
        for (Entry entry : entries) {
            if (entry != empty) {
                entry.heldBy(owner);
            }
        }
    }

    /** Returns a seat other than the first whose entry can be lent, or -1. */
    int pop() {
        while (depth > 0) {
            depth--;
            int seat = stack[depth];
            stacked[seat] = false;
            if (entries[seat].isLendableInLane()) {
                return seat;
            }
        }
        return -1;
    }

    void push(int seat) {
        if (seat != 0 && !stacked[seat]) {
            stacked[seat] = true;
            stack[depth] = seat;
            depth++;
        }
    }

    /** Swaps out what is due and collects replacements. Returns how many seats changed. */
    int review() {
        if (signalled) {
            signalled = false;
        } else if (!needsReview) {
            return 0;
        }
        needsReview = false;
        int changes = 0;
        for (int seat = entries.length - 1; seat >= 0; seat--) {
            Entry before = entries[seat];
            review(seat);
            changes += entries[seat] == before ? 0 : 1;
        }
        return changes;
    }

    private void review(int seat) {
        Entry entry = entries[seat];
        if (entry == empty) {
            refill(seat);
        } else if (Entry.isOnLoan(entry.turns())) {
            needsReview |= engine.capacity.hasTooManySeats();
        } else if (!entry.isLendableInLane() || engine.capacity.hasTooManySeats()) {
            vacate(seat, null);
            refill(seat);
        } else if (entry.isStale()) {
            swapForCheck(seat);
        }
    }

    /** Without a spare, seats go for their checks one at a time. */
    private void swapForCheck(int seat) {
        Entry spare = engine.lender.mayBarge() ? takeSpare(true) : null;
        if (spare == null && seatsWaiting > 0) {
            return;
        }
        vacate(seat, null);
        if (spare == null) {
            refill(seat);
        } else {
            engine.capacity.addSeats(1);
            spare.seat();
            install(seat, spare);
        }
    }

    private void refill(int seat) {
        if (waiters[seat] == null) {
            request(seat);
        }
        SeatWaiter waiter = waiters[seat];
        if (waiter == null) {
            return;
        }
        Entry delivered = waiter.delivered();
        if (delivered != null) {
            waiters[seat] = null;
            seatsWaiting--;
            install(seat, delivered);
        } else if (waiter.wasRefused() || engine.capacity.hasTooManySeats()) {
            cancel(seat);
        }
    }

    private void request(int seat) {
        if (engine.refusals.standing() != null) {
            needsReview |= !engine.gate.isClosed();
            return;
        }
        engine.capacity.addSeats(1);
        if (engine.capacity.hasTooManySeats()) {
            engine.capacity.addSeats(-1);
            return;
        }
        Entry spare = engine.lender.mayBarge() ? takeSpare(true) : null;
        if (spare != null) {
            spare.seat();
            install(seat, spare);
            return;
        }
        SeatWaiter waiter = new SeatWaiter(engine);
        waiters[seat] = waiter;
        seatsWaiting++;
        if (engine.handoff.admit(waiter, false) != null) {
            cancel(seat);
        }
        engine.upkeep.request();
    }

    /** Takes a free entry, held, unless it is itself due for keepalive. */
    private @Nullable Entry takeSpare(boolean evenStale) {
        Entry entry = evenStale ? engine.stock.takeAny(false) : engine.stock.takeFresh(false);
        if (entry != null && engine.checker.isDueForKeepalive(entry, engine.now())) {
            engine.returns.restUnchecked(entry);
            return null;
        }
        return entry;
    }

    private void install(int seat, Entry entry) {
        entry.seatCode = TicketCode.draw(seat + 1);
        entry.heldBy(Thread.currentThread());
        entry.origin = null;
        entries[seat] = entry;
        push(seat);
        // It may have been doomed on its way here, and other seats may be waiting their turn for a check.
        needsReview = true;
    }

    /** Empties a seat. Its entry is destroyed if there is a reason, and otherwise given back. */
    void vacate(int seat, @Nullable Reason reason) {
        Entry entry = entries[seat];
        entries[seat] = empty;
        engine.capacity.addSeats(-1);
        // This lane's fast path must let go of the entry, and another may have gone without a seat since a shrink.
        engine.lanes.signal();
        if (!entry.tryUnseat()) {
            return;
        }
        if (reason != null) {
            engine.destroyer.retire(entry, reason);
        } else {
            engine.returns.circulateUnseated(entry);
        }
    }

    /** Gives back everything that is not on loan, and destroys the rest if no one is left to release it. */
    void close(boolean orphaned) {
        for (int seat = 0; seat < entries.length; seat++) {
            cancel(seat);
        }
        for (int seat = 0; seat < entries.length; seat++) {
            boolean lent = Entry.isOnLoan(entries[seat].turns());
            if (entries[seat] != empty && (orphaned || !lent)) {
                vacate(seat, lent ? Reason.LEAKED : null);
            }
        }
        engine.lanes.signal();
    }

    private void cancel(int seat) {
        SeatWaiter waiter = waiters[seat];
        if (waiter != null) {
            waiters[seat] = null;
            seatsWaiting--;
            waiter.cancel();
            engine.capacity.addSeats(-1);
            needsReview = true;
        }
    }
}
