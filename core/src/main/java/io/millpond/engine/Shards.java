package io.millpond.engine;

import java.util.Arrays;
import org.jctools.queues.atomic.MpmcAtomicArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * The idle queues. Each slot has a home queue with room for it. A queue cannot grow, so a growing pool adds tiers of
 * them, each tier split by the number of cores.
 *
 * <p>Only the relaxed operations are used, as the strict ones spin on a stalled peer.
 */
final class Shards {
    private static final int FIRST_TIER = 64;
    private static final int TIER_GROWTH = 8;
    private static final int FEWEST_SLOTS_PER_SHARD = 4;
    private static final int RUNS_PER_SHARD = 8;

    private volatile Shard[] shards = {};

    // Only upkeep rounds use these.
    private int slotsCovered;
    private int tierStart;

    /** Neighbouring slots share a home, or one thread's prefetches would pull in another's entries. */
    private int run;

    int count() {
        return shards.length;
    }

    /** Returns the home of the next new slot. */
    int cover(int slot, Settings.Sizes sizes, int max) {
        if (slot > slotsCovered) {
            int wanted = Math.max(Math.max(FIRST_TIER, sizes.initial()), TIER_GROWTH * slotsCovered);
            addTier(Math.max(Math.max(slot, 2 * slotsCovered), Math.min(wanted, max)) - slotsCovered);
        }
        return tierStart + slot / run % (shards.length - tierStart);
    }

    private void addTier(int size) {
        int width = Math.max(1, Math.min(Engine.CORES, size / FEWEST_SLOTS_PER_SHARD));
        tierStart = shards.length;
        run = Math.max(1, size / width / RUNS_PER_SHARD);
        Shard[] more = Arrays.copyOf(shards, tierStart + width);
        for (int shard = tierStart; shard < more.length; shard++) {
            more[shard] = new Shard(Math.max(2, size / width + run));
        }
        shards = more;
        slotsCovered += size;
    }

    /** May fail beside a stalled poller, or when nodes of dead entries have filled the queue. */
    boolean offer(Entry entry) {
        return shards[entry.shard].relaxedOffer(entry);
    }

    @Nullable
    Entry poll(int shard) {
        return shards[shard].relaxedPoll();
    }

    /** Whether a queue that polled empty may hold nodes behind one that is still being offered. */
    boolean mayBeBlocked(int shard) {
        return shards[shard].size() > 1;
    }

    /** Takes a free entry from anywhere in a queue, and leaves its node there. */
    @Nullable
    Entry takeInPlace(int shard, boolean lend) {
        for (Entry entry : shards[shard]) {
            if (entry.tryTake(lend)) {
                return entry;
            }
        }
        return null;
    }

    private static final class Shard extends MpmcAtomicArrayQueue<Entry> {
        Shard(int capacity) {
            super(capacity);
        }
    }
}
