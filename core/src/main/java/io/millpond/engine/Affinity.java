package io.millpond.engine;

import java.util.concurrent.ThreadLocalRandom;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * Short stacks of the slots that each thread released last, found by hashing its id.
 *
 * <p>The table belongs to the pool, so it serves virtual threads and a dead thread strands nothing. It holds slot
 * numbers because storing a reference costs a collector barrier. Threads that share a list race on it harmlessly; when
 * they do so often, the table grows and is hashed afresh.
 */
final class Affinity {
    // One list, in ints. The unused ends keep neighbours off each other's cache lines.
    private static final int TOP = 16;
    private static final int DEPTH = 17;
    private static final int USER = 18;
    private static final int CLASHES = 19;
    private static final int RING = 20;
    private static final int RING_MASK = 31;
    private static final int STRIDE = 64;

    private static final int CLASHES_BEFORE_REHASH = 256;
    private static final long REHASH_INTERVAL = 20 * Time.MILLISECOND;
    private static final int MOST_LISTS = BitUtil.findNextPositivePowerOfTwo(Math.max(256, 32 * Engine.CORES));

    private final Engine engine;
    private final Slots slots;

    // Read without ordering: any table goes with any multiplier.
    private int[] lists;
    private long multiplier = (long) STRIDE << Integer.SIZE;

    private volatile boolean crowded;
    private long nextRehashAt;

    Affinity(Engine engine, Slots slots) {
        this.engine = engine;
        this.slots = slots;
        int expectedThreads = Math.min(engine.settings.sizes().max(), Math.min(2 * Engine.CORES, 16));
        lists = new int[BitUtil.findNextPositivePowerOfTwo(expectedThreads) * STRIDE];
    }

    /** Lends an entry that this thread released lately, if one is free. */
    @Nullable
    Entry tryLend(Thread thread) {
        int[] table = lists;
        int list = listOf(thread, table);
        Entry entry = slots.guess(table[list + TOP]);
        return entry.tryLendInPlace() ? entry : tryLendOlder(table, list, thread);
    }

    void remember(Thread thread, Entry entry) {
        int[] table = lists;
        int list = listOf(thread, table);
        int top = table[list + TOP];
        if (top != entry.slot) {
            int depth = table[list + DEPTH] + 1;
            table[list + DEPTH] = depth;
            table[list + RING + (depth & RING_MASK)] = top;
            table[list + TOP] = entry.slot;
        }
    }

    /** Drops each hint that fails, so a miss costs no more than the releases that left them. */
    private @Nullable Entry tryLendOlder(int[] table, int list, Thread thread) {
        if (table[list + USER] != (int) thread.getId()) {
            noteClash(table, list, thread);
        }
        while (table[list + TOP] != SlotSet.NONE) {
            int depth = table[list + DEPTH];
            int older = table[list + RING + (depth & RING_MASK)];
            table[list + RING + (depth & RING_MASK)] = SlotSet.NONE;
            table[list + DEPTH] = depth - 1;
            table[list + TOP] = older;
            Entry entry = slots.guess(older);
            if (entry.tryLendInPlace()) {
                return entry;
            }
        }
        return null;
    }

    private void noteClash(int[] table, int list, Thread thread) {
        table[list + USER] = (int) thread.getId();
        table[list + CLASHES]++;
        if (table[list + CLASHES] % CLASHES_BEFORE_REHASH == 0 && !crowded) {
            crowded = true;
            engine.upkeep.request();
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
        int count = lists.length / STRIDE;
        if (count < MOST_LISTS && count < 16L * engine.capacity.max()) {
            lists = new int[2 * count * STRIDE];
        }
        multiplier = ThreadLocalRandom.current().nextLong();
        nextRehashAt = now + REHASH_INTERVAL;
        crowded = false;
        return Time.NEVER;
    }

    private int listOf(Thread thread, int[] table) {
        return (int) ((thread.getId() * multiplier) >>> Integer.SIZE) & (table.length - STRIDE);
    }
}
