package io.millpond.stress.rig;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Makes one pool's items, and keeps its own count of them to hold the pool's against. */
public final class Ledger {
    public final Verdict verdict;

    /** Whether the pool has a reset hook. */
    public boolean resets;

    /** Whether the pool may end a loan by force, as it does to a leak or at the end of a grace period. */
    public volatile boolean loansMayBeCutShort;

    /** Whether a future may be cancelled as its loan begins, so that a reset follows no holder. */
    public boolean loansMayGoUnseen;

    /** The most items that may exist at once. */
    public volatile int limit;

    private final Set<Item> alive = new ConcurrentSkipListSet<>(Comparator.comparingLong(item -> item.id));
    private final AtomicInteger aliveCount = new AtomicInteger();
    private final AtomicLong created = new AtomicLong();
    private final AtomicLong usesOfDestroyed = new AtomicLong();

    public Ledger(Verdict verdict, int limit) {
        this.verdict = verdict;
        this.limit = limit;
    }

    public Item create() {
        Item item = new Item(this, created.getAndIncrement());
        verdict.require(aliveCount.incrementAndGet() <= limit, Fault.OVER_MAXIMUM, "made one resource too many");
        alive.add(item);
        return item;
    }

    /** The items not yet destroyed, oldest first. */
    public List<Item> alive() {
        return List.copyOf(alive);
    }

    public int aliveCount() {
        return aliveCount.get();
    }

    /** How many items were ever made, which is also the next one's id. */
    public long created() {
        return created.get();
    }

    public long usesOfDestroyed() {
        return usesOfDestroyed.get();
    }

    void noteDestroyed(Item item) {
        usesOfDestroyed.addAndGet(item.uses);
        alive.remove(item);
        aliveCount.decrementAndGet();
    }
}
