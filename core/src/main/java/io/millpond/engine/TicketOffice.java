package io.millpond.engine;

import org.jspecify.annotations.Nullable;

/**
 * Begins and ends loans that are named by their slot and generation, in a {@link TicketCode}.
 *
 * <p>A ticket's loan always ends by a CAS, because a store could not tell its caller whether it won a race.
 */
public final class TicketOffice {
    private final Slots slots;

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
        return slots.guess(TicketCode.placeOf(ticket));
    }

    private static long ticketOf(Entry entry, long stamp) {
        return TicketCode.ticket(entry.slotCode, Entry.generationOf(stamp));
    }
}
