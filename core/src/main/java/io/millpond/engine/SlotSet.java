package io.millpond.engine;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * A lock-free set of slot numbers that allocates nothing. Counts let a search skip whatever is empty; they rise before
 * a bit is set and fall after it is cleared, so they never hide a member.
 */
final class SlotSet {
    static final int NONE = 0;

    private static final int WORDS_PER_BLOCK = 64;
    private static final int BLOCK_SHIFT = 12;
    private static final int COUNT = WORDS_PER_BLOCK;

    private final AtomicInteger size = new AtomicInteger();
    private volatile AtomicLongArray[] blocks = {};
    private volatile int highest;

    /** Makes room for the next slot. Only upkeep rounds call it. */
    void cover(int slot) {
        int block = slot >>> BLOCK_SHIFT;
        if (block == blocks.length) {
            AtomicLongArray[] more = Arrays.copyOf(blocks, block + 1);
            more[block] = new AtomicLongArray(WORDS_PER_BLOCK + 1);
            blocks = more;
        }
        highest = slot;
    }

    /** At least the number of members. */
    int size() {
        return size.get();
    }

    void add(int slot) {
        AtomicLongArray block = blocks[slot >>> BLOCK_SHIFT];
        if (!isSet(block.get(wordOf(slot)), slot)) {
            count(block, 1);
            if (isSet(block.getAndAccumulate(wordOf(slot), 1L << slot, (word, bit) -> word | bit), slot)) {
                count(block, -1);
            }
        }
    }

    /** Returns whether this call removed the slot. */
    boolean remove(int slot) {
        AtomicLongArray block = blocks[slot >>> BLOCK_SHIFT];
        boolean removed = isSet(block.get(wordOf(slot)), slot)
                && isSet(block.getAndAccumulate(wordOf(slot), 1L << slot, (word, bit) -> word & ~bit), slot);
        if (removed) {
            count(block, -1);
        }
        return removed;
    }

    /** Returns the lowest member above the given slot, or {@link #NONE}. */
    int after(int slot) {
        if (size.get() == 0) {
            return NONE;
        }
        int last = highest;
        AtomicLongArray[] all = blocks;
        int from = slot + 1;
        while (from <= last) {
            AtomicLongArray block = all[from >>> BLOCK_SHIFT];
            if (block.get(COUNT) == 0) {
                from = ((from >>> BLOCK_SHIFT) + 1) << BLOCK_SHIFT;
                continue;
            }
            long remaining = block.get(wordOf(from)) >>> from;
            if (remaining != 0) {
                return from + Long.numberOfTrailingZeros(remaining);
            }
            from = (from | (Long.SIZE - 1)) + 1;
        }
        return NONE;
    }

    private void count(AtomicLongArray block, int change) {
        size.getAndAdd(change);
        block.getAndAdd(COUNT, change);
    }

    private static int wordOf(int slot) {
        return (slot / Long.SIZE) % WORDS_PER_BLOCK;
    }

    private static boolean isSet(long word, int slot) {
        return (word & (1L << slot)) != 0;
    }
}
