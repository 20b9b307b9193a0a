package io.millpond.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The table of entries, by slot number from 1. A dead entry stays until its slot is reused, so the table also counts
 * every loan ever made. Anyone may read it; only upkeep rounds change it.
 */
final class Slots {
    private static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(Entry[].class);

    private final Engine engine;
    private final BitSet vacant = new BitSet();

    /** Its length is a power of two. Slot 0 and all unused slots hold the same dead entry. */
    private volatile Entry[] table;

    private volatile int highest;

    Slots(Engine engine) {
        this.engine = engine;
        Entry none = new Entry(engine, 0, 0, 0, null, 0);
        table = new Entry[] {none, none};
    }

    /** Returns some entry for any number: the right one, or one that a state check will tell apart. */
    Entry guess(int slot) {
        Entry[] entries = table;
        return entries[slot & (entries.length - 1)];
    }

    Entry get(int slot) {
        return (Entry) ELEMENT.getVolatile(table, slot);
    }

    int highest() {
        return highest;
    }

    /** Returns the resource's new entry, held by the caller. */
    Entry add(Object resource, int epoch, long now, long expiresAt) {
        int reused = vacant.nextSetBit(0);
        int slot = reused < 0 ? highest + 1 : reused;
        if (slot == table.length) {
            Entry[] larger = Arrays.copyOf(table, 2 * slot);
            Arrays.fill(larger, slot, larger.length, larger[0]);
            table = larger;
        }
        Entry earlier = get(slot);
        int shard = reused < 0 ? engine.stock.cover(slot) : earlier.shard;
        Entry entry = new Entry(engine, slot, shard, epoch, resource, earlier.loans());
        entry.slotCode = reused < 0 ? TicketCode.draw(slot) : earlier.slotCode;
        entry.seenActivity = entry.activity();
        entry.seenSince = now;
        entry.aliveAt = now;
        entry.expiresAt = expiresAt;
        ELEMENT.setVolatile(table, slot, entry);
        vacant.clear(slot);
        highest = Math.max(highest, slot);
        return entry;
    }

    /** Frees a dead entry's slot, and drops what the entry refers to. */
    void vacate(Entry entry) {
        entry.resource = null;
        entry.holder = null;
        entry.favouredBy = null;
        entry.origin = null;
        vacant.set(entry.slot);
    }
}
