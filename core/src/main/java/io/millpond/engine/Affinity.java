package io.millpond.engine;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * A short list of entries for each thread, found by hashing its id: four favourites, and a stack of the others that it
 * released last.
 *
 * <p>The tables belong to the pool, so they serve virtual threads and a dead thread strands nothing. Favourites seldom
 * change, so a loan of one writes nothing here. The stacks hold slot numbers, because storing a reference costs a
 * collector barrier. Threads that share a list race on it harmlessly; when they do so often, the tables grow and are
 * hashed afresh.
 */
public final class Affinity {
    private static final int WAYS = 4;

    // One stack, in ints. The unused ends keep neighbours off each other's cache lines.
    private static final int DEPTH = 16;
    private static final int USER = 17;
    private static final int CLASHES = 18;
    private static final int RING = 19;
    private static final int RING_MASK = 31;
    private static final int STRIDE = 64;

    private static final int CLASHES_BEFORE_REHASH = 256;
    private static final long REHASH_INTERVAL = 20 * Time.MILLISECOND;
    private static final int MOST_LISTS = BitUtil.findNextPositivePowerOfTwo(Math.max(256, 32 * Engine.CORES));

    private final Engine engine;
    private final Slots slots;

    /** Fills the ways after a list's last favourite. */
    private final Entry none;

    /** What the fast path sees: the favourites, or an empty list while the gate is not clear. */
    private volatile Entry[] offered;

    // Read without ordering: any table goes with any multiplier.
    private Entry[] favourites;
    private int[] stacks;
    private long multiplier = (long) WAYS << Integer.SIZE;

    private volatile boolean crowded;
    private long nextRehashAt;

    Affinity(Engine engine, Slots slots) {
        this.engine = engine;
        this.slots = slots;
        none = slots.get(0);
        int lists = BitUtil.findNextPositivePowerOfTwo(Math.min(2 * Engine.CORES, 8));
        favourites = noFavourites(lists);
        stacks = new int[lists * STRIDE];
        offered = favourites;
    }

    /** Lends one of this thread's favourites, or returns null. This is the whole fast path of an acquire. */
    public @Nullable Entry tryLendFavourite() {
        Thread thread = Thread.currentThread();
        Entry[] table = offered;
        int list = listOf(thread, table);
        Entry first = table[list];
        return first.tryLendInPlace() ? first.heldBy(thread) : tryLendLater(table, list, first, thread);
    }

    /** Call it after each change to the gate. It spares the fast path a look at the gate itself. */
    synchronized void followGate() {
        offered = engine.gate.isClear() ? favourites : noFavourites(1);
    }

    /** A favourite that is busy with someone else's loan is dropped, or two threads would fight over its cache line. */
    private @Nullable Entry tryLendLater(Entry[] table, int list, Entry first, Thread thread) {
        Entry missed = first;
        for (int way = 1; missed.holder == thread; way++) {
            if (way == WAYS) {
                return null;
            }
            missed = table[list + way];
            if (missed.tryLendInPlace()) {
                return missed.heldBy(thread);
            }
        }
        if (missed != none) {
            drop(table, list, missed);
        }
        return null;
    }

    private void drop(Entry[] table, int list, Entry unwanted) {
        int kept = list;
        for (int way = list; way < list + WAYS; way++) {
            Entry entry = table[way];
            if (entry != none) {
                table[way] = none;
                if (entry != unwanted) {
                    table[kept++] = entry;
                }
            }
        }
    }

    /**
     * Lends an entry from this thread's stack, and makes it a favourite if there is room. Each hint is tried once, so
     * misses cost no more than the releases that left them.
     */
    @Nullable
    Entry tryLendStacked() {
        Thread thread = Thread.currentThread();
        int[] table = stacks;
        int stack = stackOf(thread, table);
        while (true) {
            int depth = table[stack + DEPTH];
            int top = stack + RING + (depth & RING_MASK);
            int slot = table[top];
            if (slot == SlotSet.NONE) {
                return null;
            }
            table[top] = SlotSet.NONE;
            table[stack + DEPTH] = depth - 1;
            Entry entry = slots.guess(slot);
            if (entry.tryLendInPlace()) {
                favourIfRoom(thread, entry);
                return entry.heldBy(thread);
            }
        }
    }

    /** Notes a released entry that was not this thread's favourite when it was lent. */
    void push(Thread thread, Entry entry) {
        int[] table = stacks;
        int stack = stackOf(thread, table);
        int depth = table[stack + DEPTH] + 1;
        table[stack + DEPTH] = depth;
        table[stack + RING + (depth & RING_MASK)] = entry.slot;
    }

    /** Notes any released entry. */
    void remember(Thread thread, Entry entry) {
        Entry[] table = offered;
        if (table[listOf(thread, table)] != entry) {
            push(thread, entry);
        }
    }

    private void favourIfRoom(Thread thread, Entry entry) {
        Entry[] table = favourites;
        int list = listOf(thread, table);
        if (table[list + WAYS - 1] != none) {
            return;
        }
        for (int way = list; way < list + WAYS && table[way] != entry; way++) {
            if (table[way] == none) {
                table[way] = entry;
                noteUser(thread);
                return;
            }
        }
    }

    private void noteUser(Thread thread) {
        int[] table = stacks;
        int stack = stackOf(thread, table);
        if (table[stack + USER] != (int) thread.getId()) {
            table[stack + USER] = (int) thread.getId();
            table[stack + CLASHES]++;
            if (table[stack + CLASHES] % CLASHES_BEFORE_REHASH == 0 && !crowded) {
                crowded = true;
                engine.upkeep.request();
            }
        }
    }

    /** Spreads threads out if they have been sharing lists, and returns when to be called again. */
    long rehashIfCrowded(long now) {
        if (!crowded) {
            return Time.NEVER;
        }
        if (now < nextRehashAt) {
            return nextRehashAt;
        }
        int lists = favourites.length / WAYS;
        if (lists < MOST_LISTS && lists < 16L * engine.capacity.max()) {
            favourites = noFavourites(2 * lists);
            stacks = new int[2 * lists * STRIDE];
            followGate();
        }
        multiplier = ThreadLocalRandom.current().nextLong();
        nextRehashAt = now + REHASH_INTERVAL;
        crowded = false;
        return Time.NEVER;
    }

    private Entry[] noFavourites(int lists) {
        Entry[] table = new Entry[lists * WAYS];
        Arrays.fill(table, none);
        return table;
    }

    private int listOf(Thread thread, Entry[] table) {
        return (hash(thread) & -WAYS) & (table.length - 1);
    }

    private int stackOf(Thread thread, int[] table) {
        return (hash(thread) * (STRIDE / WAYS)) & (table.length - STRIDE);
    }

    private int hash(Thread thread) {
        return (int) ((thread.getId() * multiplier) >>> Integer.SIZE);
    }
}
