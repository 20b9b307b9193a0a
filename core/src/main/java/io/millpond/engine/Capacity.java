package io.millpond.engine;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Keeps a pool within its maximum, and within the total that it shares with other keys. */
final class Capacity {
    private final Engine engine;
    private final @Nullable Share share;

    /** Entries that are not dead. */
    private final AtomicInteger live = new AtomicInteger();

    /** Lane seats that are filled or waiting to be. */
    private final AtomicInteger seats = new AtomicInteger();

    /** Live entries, plus those being made or destroyed. Written only in upkeep rounds. */
    private volatile int occupied;

    private volatile int max;
    private volatile int minIdle;

    /** Replaced, if at all, before the engine starts. */
    private Lineage lineage;

    /** The engines that one key has had. What closed ones still have on loan counts against the newest one's maximum. */
    private static final class Lineage {
        final AtomicInteger occupied = new AtomicInteger();
        volatile Engine newest;

        Lineage(Engine first) {
            newest = first;
        }
    }

    Capacity(Engine engine, @Nullable Budget budget) {
        this.engine = engine;
        share = budget == null ? null : new Share(engine, budget);
        lineage = new Lineage(engine);
        max = engine.settings.sizes().max();
        minIdle = engine.settings.sizes().minIdle();
    }

    void succeed(Capacity earlier) {
        lineage = earlier.lineage;
        lineage.newest = engine;
    }

    int max() {
        return max;
    }

    int minIdle() {
        return minIdle;
    }

    int live() {
        return live.get();
    }

    boolean isFull() {
        return live.get() >= max;
    }

    boolean isEmpty() {
        return occupied == 0;
    }

    void resize(int newMinIdle, int newMax) {
        max = newMax;
        minIdle = newMinIdle;
    }

    // Anyone may call these.

    /** Whether a returned entry might have to make way rather than be lent again. */
    boolean isContested() {
        return live.get() > max || (share != null && share.isContested());
    }

    /** Retires a held entry if the pool has shrunk, or if another key has a better claim to its place. */
    boolean retireIfUnwanted(Entry entry) {
        for (int seen = live.get(); seen > max; seen = live.get()) {
            if (live.compareAndSet(seen, seen - 1)) {
                engine.destroyer.discard(entry, entry.isDoomed() ? entry.fate : Reason.RESIZED);
                return true;
            }
        }
        if (share != null && !entry.isDoomed() && share.tryYield(entry)) {
            engine.destroyer.retire(entry, Reason.REBALANCED);
            return true;
        }
        return false;
    }

    /** Retires free entries above the maximum. Returns false if the limit stopped it. */
    boolean shedSurplus(int limit) {
        for (int shed = 0; shed < limit; shed++) {
            Entry entry = live.get() > max ? engine.stock.takeAny(false) : null;
            if (entry == null) {
                return true;
            }
            if (!retireIfUnwanted(entry)) {
                engine.returns.restUnchecked(entry);
            }
        }
        return false;
    }

    void died() {
        live.decrementAndGet();
    }

    boolean tryTakeSharedPlace(boolean exempt) {
        return share == null || share.budget.places.tryTake(exempt ? Integer.MAX_VALUE : 0);
    }

    void giveBackSharedPlace() {
        if (share != null) {
            share.budget.places.giveBack();
        }
    }

    void addSeats(int change) {
        seats.addAndGet(change);
    }

    boolean hasTooManySeats() {
        return seats.get() > max;
    }

    String describeShare() {
        return share == null ? "" : "; all keys: " + share.budget;
    }

    // Only upkeep rounds call these.

    boolean hasRoom() {
        return lineage.occupied.get() < max;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Rounds never overlap.
    boolean tryOccupy(int creating) {
        if (!hasRoom() || (share != null && !share.budget.tryTake(share, creating))) {
            return false;
        }
        occupied++;
        lineage.occupied.incrementAndGet();
        return true;
    }

    void born(Entry entry, boolean wanted, long now) {
        live.incrementAndGet();
        if (wanted && share != null) {
            share.promise(entry, now);
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Rounds never overlap.
    void vacate() {
        occupied--;
        lineage.occupied.decrementAndGet();
        if (share != null) {
            share.budget.giveBack(share);
        }
        if (lineage.newest != engine) {
            lineage.newest.upkeep.request();
        }
    }

    /** Asks other keys to make room, or stops asking. Returns when to be called again. */
    long seekRoom(boolean needed, long now) {
        return share == null ? Time.NEVER : share.seek(needed, now);
    }

    boolean isShared() {
        return share != null;
    }
}
