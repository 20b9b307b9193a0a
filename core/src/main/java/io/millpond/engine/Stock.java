package io.millpond.engine;

import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** Everywhere a free entry can be found: the queues, then the watchlist, then the reserve. */
final class Stock {
    final Watchlist watchlist;
    final Reserve reserve;

    private final Engine engine;
    private final Shards shards = new Shards();

    Stock(Engine engine) {
        this.engine = engine;
        watchlist = new Watchlist(engine);
        reserve = new Reserve(engine);
    }

    /** Makes room for the next new slot, and returns its shard. */
    int cover(int slot) {
        watchlist.cover(slot);
        reserve.cover(slot);
        return shards.cover(slot, engine.settings.sizes(), engine.capacity.max());
    }

    /** Takes a free entry that needs no check, as a new loan or held. After a miss, every release is a slow one. */
    @Nullable
    Entry takeFresh(boolean lend) {
        int count = shards.count();
        int shard = count <= 1
                ? 0
                : Integer.remainderUnsigned((int) Thread.currentThread().getId(), count);
        for (int visited = 0; visited < count; visited++) {
            Entry entry = takeFrom(shard, lend);
            if (entry != null) {
                return entry;
            }
            shard = shard + 1 == count ? 0 : shard + 1;
        }
        Entry watched = watchlist.take(lend);
        return watched != null ? watched : reserve.takeFresh(lend);
    }

    /** Takes any free entry, a stale one last. */
    @Nullable
    Entry takeAny(boolean lend) {
        Entry entry = takeFresh(lend);
        if (entry == null) {
            entry = reserve.takeStale(lend);
            if (entry != null) {
                engine.sweeper.stir();
            }
        }
        return entry;
    }

    private @Nullable Entry takeFrom(int shard, boolean lend) {
        while (true) {
            Entry entry = shards.poll(shard);
            if (entry == null) {
                if (!shards.mayBeBlocked(shard)) {
                    return null;
                }
                entry = shards.poll(shard);
                if (entry == null) {
                    return shards.takeInPlace(shard, lend);
                }
            }
            if (claim(entry, lend)) {
                return entry;
            }
        }
    }

    /** Takes an entry whose node left the queue, or makes sure that it can still be found. */
    private boolean claim(Entry entry, boolean lend) {
        switch (entry.dequeue(lend)) {
            case TAKEN -> {
                return true;
            }
            case CONDEMNED -> engine.destroyer.retire(entry);
            case RESTING -> reserve.file(entry);
            case AT_RISK -> watchlist.add(entry);
            case BUSY -> {}
        }
        return false;
    }

    /** Makes a held entry free. The caller must look at the waiters afterwards. */
    void put(Entry entry) {
        switch (entry.makeIdle(!engine.handoff.isEmpty())) {
            case NEEDS_NODE -> enqueue(entry);
            case REFUSED -> engine.destroyer.retire(entry);
            case DONE -> {}
        }
    }

    /** Rests a held entry. The caller must look at the waiters afterwards. */
    void rest(Entry entry, boolean stale) {
        if (entry.rest(stale)) {
            reserve.file(entry);
        } else {
            engine.destroyer.retire(entry);
        }
    }

    /** Gives a node to an entry that the caller has just flagged as queued. */
    void enqueue(Entry entry) {
        if (shards.offer(entry)) {
            // The offer ends in a release store, which the look at the waiters could otherwise pass.
            VarHandle.fullFence();
        } else if (claim(entry, false)) {
            rest(entry, false);
        }
    }

    /** Turns a queue by one node, so that nodes of resting and dead entries do not pile up for one caller to clear. */
    void tidy(int shard) {
        Entry entry = shards.poll(shard);
        if (entry != null && claim(entry, false)) {
            put(entry);
            engine.handoff.nudge();
        }
    }
}
