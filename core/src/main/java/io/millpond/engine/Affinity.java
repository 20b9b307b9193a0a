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
 *
 * <p>A thread that finds none of four favourites free would probe them in vain at each loan, so it goes without for a
 * while.
 *
 * <p>{@link Lender} extends this class rather than holds it, which spares each loan a dependent load.
 */
abstract class Affinity {
    private static final int WAYS = 4;

    // One stack, in ints. The unused ends keep neighbours off each other's cache lines.
    private static final int DEPTH = 16;
    private static final int USER = 17;
    private static final int CLASHES = 18;
    private static final int RESPITE = 19;
    private static final int RING = 20;
    private static final int RING_MASK = 31;
    private static final int STRIDE = 64;

    private static final int LOANS_OF_RESPITE = 16_384;
    private static final int CLASHES_BEFORE_REHASH = 256;
    private static final long REHASH_INTERVAL = 20 * Time.MILLISECOND;
    private static final int MOST_LISTS = BitUtil.findNextPositivePowerOfTwo(Math.max(256, 32 * Engine.CORES));

    public final Engine engine;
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

    Affinity(Engine engine) {
        this.engine = engine;
        slots = engine.slots;
        none = slots.get(0);
        int lists = BitUtil.findNextPositivePowerOfTwo(Math.min(2 * Engine.CORES, 8));
        favourites = noFavourites(lists);
        stacks = new int[lists * STRIDE];
        offered = favourites;
    }

    /** Lends an entry from this thread's list, or returns null. The first branch is the whole fast path. */
    public final @Nullable Entry tryUsual() {
        Thread thread = Thread.currentThread();
        Entry[] table = offered;
        int list = listOf(thread, table);
        Entry first = table[list];
        return first.tryLendInPlace() ? first.heldAsFavouriteBy(thread) : tryLendOther(table, list, first, thread);
    }

    /** Call it after each change to the gate. It spares the fast path a look at the gate itself. */
    synchronized void followGate() {
        offered = engine.gate.isClear() ? favourites : noFavourites(1);
    }

    /** For a caller that has looked at the gate itself. */
    @Nullable
    Entry tryLendStacked() {
        Thread thread = Thread.currentThread();
        Entry entry = pop(listOf(thread, favourites));
        return entry == null ? null : entry.heldBy(thread);
    }

    /** A favourite that another thread has taken is dropped, or the two would fight over its cache line. */
    private @Nullable Entry tryLendOther(Entry[] table, int list, Entry first, Thread thread) {
        Entry missed = first;
        for (int way = 1; way < WAYS && missed.holder == thread; way++) {
            missed = table[list + way];
            if (missed.tryLendInPlace()) {
                return missed.heldAsFavouriteBy(thread);
            }
        }
        if (missed.holder != thread) {
            drop(table, list, missed);
        }
        // The two differ while the gate is not clear.
        Entry stacked = table == favourites ? pop(list) : null;
        if (stacked == null) {
            return null;
        }
        reviewFavourites(table, list, stacked, thread);
        return stacked.heldBy(thread);
    }

    private void reviewFavourites(Entry[] table, int list, Entry stacked, Thread thread) {
        int[] counts = stacks;
        int respite = stackOf(list, counts) + RESPITE;
        if (counts[respite] > 0) {
            counts[respite]--;
        } else if (!tryFavour(table, list, stacked, thread)) {
            dropAll(table, list);
            counts[respite] = LOANS_OF_RESPITE;
        }
    }

    private void drop(Entry[] table, int list, Entry unwanted) {
        if (unwanted == none) {
            return;
        }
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

    /** Their releases must leave hints from now on. */
    private void dropAll(Entry[] table, int list) {
        for (int way = list; way < list + WAYS; way++) {
            table[way].favouredBy = null;
            table[way] = none;
        }
    }

    /** False means that the list is full. */
    private boolean tryFavour(Entry[] table, int list, Entry entry, Thread thread) {
        for (int way = list; way < list + WAYS; way++) {
            if (table[way] == none || table[way] == entry) {
                table[way] = entry;
                noteUser(list, thread);
                return true;
            }
        }
        return false;
    }

    /** Lends an entry from a stack. Each hint is tried once, so misses cost no more than the releases that left them. */
    private @Nullable Entry pop(int list) {
        int[] table = stacks;
        int stack = stackOf(list, table);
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
                return entry;
            }
        }
    }

    /** Notes an entry that this thread both acquired and releases, unless it is among the thread's favourites. */
    static void remember(Thread thread, Entry entry) {
        if (entry.favouredBy != thread && entry.holder == thread) {
            ((Affinity) entry.engine.lender).push(thread, entry.slot);
        }
    }

    private void push(Thread thread, int slot) {
        int[] table = stacks;
        int stack = stackOf(hash(thread), table);
        int depth = table[stack + DEPTH] + 1;
        table[stack + DEPTH] = depth;
        table[stack + RING + (depth & RING_MASK)] = slot;
    }

    private void noteUser(int list, Thread thread) {
        int[] table = stacks;
        int stack = stackOf(list, table);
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
            growTo(2 * lists);
        }
        multiplier = ThreadLocalRandom.current().nextLong();
        nextRehashAt = now + REHASH_INTERVAL;
        crowded = false;
        return Time.NEVER;
    }

    /** Under the lock, or {@link #followGate} could offer a table that is not filled yet. */
    private synchronized void growTo(int lists) {
        favourites = noFavourites(lists);
        stacks = new int[lists * STRIDE];
        followGate();
    }

    private Entry[] noFavourites(int lists) {
        Entry[] table = new Entry[lists * WAYS];
        Arrays.fill(table, none);
        return table;
    }

    private int listOf(Thread thread, Entry[] table) {
        return (hash(thread) & -WAYS) & (table.length - 1);
    }

    private static int stackOf(int list, int[] table) {
        return (list * (STRIDE / WAYS)) & (table.length - STRIDE);
    }

    private int hash(Thread thread) {
        return (int) ((thread.getId() * multiplier) >>> Integer.SIZE);
    }
}
