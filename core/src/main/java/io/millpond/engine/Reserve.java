package io.millpond.engine;

import org.jspecify.annotations.Nullable;

/**
 * The resting entries: free, but lent only when the queues are empty, and lowest slot first. A queue rotates its
 * entries so that all look busy; here the ones that nobody needs stay untouched and can age out.
 */
final class Reserve {
    private final Engine engine;
    private final SlotSet fresh = new SlotSet();
    private final SlotSet stale = new SlotSet();

    Reserve(Engine engine) {
        this.engine = engine;
    }

    void cover(int slot) {
        fresh.cover(slot);
        stale.cover(slot);
    }

    /** About how many entries need a check before a waiter may have them. */
    int staleCount() {
        return stale.size();
    }

    /** Lists an entry under its present state. Anyone may call it at any time. */
    void file(Entry entry) {
        if (entry.isResting()) {
            (entry.isStale() ? stale : fresh).add(entry.slot);
        }
    }

    /** Moves an entry that went stale while resting, with no moment at which it is in neither set. */
    void refile(Entry entry) {
        file(entry);
        if (entry.isStale() && fresh.remove(entry.slot)) {
            file(entry);
        }
    }

    /** Unlists an entry that the caller holds. */
    void forget(Entry entry) {
        fresh.remove(entry.slot);
        stale.remove(entry.slot);
    }

    @Nullable
    Entry takeFresh(boolean lend) {
        return take(fresh, lend, false);
    }

    @Nullable
    Entry takeStale(boolean lend) {
        return take(stale, lend, true);
    }

    private @Nullable Entry take(SlotSet set, boolean lend, boolean evenStale) {
        for (int slot = set.after(SlotSet.NONE); slot != SlotSet.NONE; slot = set.after(slot)) {
            if (set.remove(slot)) {
                Entry entry = engine.slots.get(slot);
                if (entry.tryWake(lend, evenStale)) {
                    return entry;
                }
                file(entry);
            }
        }
        return null;
    }
}
