package io.millpond.engine;

import org.jspecify.annotations.Nullable;

/** Lent entries whose flags just changed, and whose borrower's store may free them without anyone noticing. */
final class Watchlist {
    private static final long WATCH_TIME = Time.MILLISECOND;
    private static final int MOST_PER_ROUND = 1024;

    private final Engine engine;
    private final SlotSet watched = new SlotSet();

    Watchlist(Engine engine) {
        this.engine = engine;
    }

    void cover(int slot) {
        watched.cover(slot);
    }

    void add(Entry entry) {
        entry.watchedAt = engine.now();
        watched.add(entry.slot);
    }

    /** Takes a watched entry that has come back. */
    @Nullable
    Entry take(boolean lend) {
        int slot = watched.after(SlotSet.NONE);
        long now = slot == SlotSet.NONE ? 0 : engine.now();
        for (; slot != SlotSet.NONE; slot = watched.after(slot)) {
            Entry entry = engine.slots.get(slot);
            if (entry.tryTake(lend)) {
                return entry;
            }
            if (entry.isDoomed() && entry.tryHoldStray()) {
                engine.destroyer.retire(entry);
            }
            dropIfOld(slot, now);
        }
        return null;
    }

    /** Puts back whatever has come back, and returns when to be called again. */
    long review(long now) {
        int slot = watched.after(SlotSet.NONE);
        for (int seen = 0; slot != SlotSet.NONE && seen < MOST_PER_ROUND; seen++) {
            engine.returns.settle(engine.slots.get(slot));
            dropIfOld(slot, now);
            slot = watched.after(slot);
        }
        return watched.size() == 0 ? Time.NEVER : now + WATCH_TIME;
    }

    /** The caller has looked at the entry since it read the time. */
    private void dropIfOld(int slot, long now) {
        if (isOld(slot, now) && watched.remove(slot) && !isOld(slot, now)) {
            watched.add(slot);
        }
    }

    private boolean isOld(int slot, long now) {
        return now - engine.slots.get(slot).watchedAt >= WATCH_TIME;
    }
}
