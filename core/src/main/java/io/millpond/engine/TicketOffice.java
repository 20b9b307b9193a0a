package io.millpond.engine;

import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Writes a loan as one {@code long}: the slot in the low 20 bits, and above it the generation, scrambled with two keys
 * of this pool's own. Any other number matches a live loan with a chance of one in 2<sup>44</sup>.
 *
 * <p>A ticket's loan always ends by a CAS, because a store could not tell its caller whether it won a race.
 */
public final class TicketOffice {
    static final int SLOT_BITS = 20;
    static final int SLOT_MASK = (1 << SLOT_BITS) - 1;

    private final Slots slots;

    private final long generationKey = ThreadLocalRandom.current().nextLong() | 1;
    private final long slotKey = ThreadLocalRandom.current().nextLong();

    TicketOffice(Slots slots) {
        this.slots = slots;
    }

    /** Returns the ticket, never zero, for a loan that the caller has just begun. */
    public long issue(Entry entry) {
        return ticketOf(entry, entry.stamp());
    }

    /** Returns the resource, or null if the ticket is not that of a live loan. */
    public @Nullable Object get(long ticket) {
        Entry entry = entryOf(ticket);
        long stamp = entry.stamp();
        return ticketOf(entry, stamp) == ticket ? entry.resourceOf(stamp) : null;
    }

    public boolean release(long ticket) {
        Entry entry = entryOf(ticket);
        long stamp = entry.stamp();
        if (ticketOf(entry, stamp) != ticket) {
            return false;
        }
        if (entry.tryReturnUndisturbed(stamp)) {
            Affinity.remember(Thread.currentThread(), entry);
            return true;
        }
        return entry.engine.returns.releaseByCas(entry, stamp, false);
    }

    public boolean invalidate(long ticket) {
        Entry entry = entryOf(ticket);
        long stamp = entry.stamp();
        return ticketOf(entry, stamp) == ticket && Returns.invalidate(entry, stamp, null);
    }

    private Entry entryOf(long ticket) {
        return slots.guess((int) ticket & SLOT_MASK);
    }

    private long ticketOf(Entry entry, long stamp) {
        return ((Entry.generationOf(stamp) * generationKey + entry.slot * slotKey) << SLOT_BITS) + entry.slot;
    }
}
