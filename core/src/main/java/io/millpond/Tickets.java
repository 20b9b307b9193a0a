package io.millpond;

import io.millpond.engine.Engine;
import io.millpond.engine.Entry;
import io.millpond.engine.Lender;
import io.millpond.engine.TicketOffice;
import java.time.Duration;

/**
 * A pool's loans as {@code long} values, for code that may make no garbage. A caller that has to wait allocates, as may one that meets a
 * releasing thread stalled in mid-step; nothing else does.
 *
 * <p>A ticket may be passed to another thread by any safe means, such as a ring buffer. A stale, repeated, made-up or
 * other pool's ticket ends nothing: a wrong number matches with a chance of one in 2<sup>44</sup>, and a stale ticket
 * recurs only after 2<sup>44</sup> further loans of its slot.
 *
 * @param <T> the type of resource
 */
public final class Tickets<T> {
    /** What {@link #tryAcquire} returns when nothing is free. No loan has this ticket. */
    public static final long NONE = 0;

    private final Lender lender;
    private final TicketOffice office;

    Tickets(Engine engine) {
        lender = engine.lender;
        office = engine.tickets;
    }

    /** Borrows a resource as {@link Pool#acquire()} does. */
    public long acquire() throws InterruptedException {
        return office.issue(lender.acquire());
    }

    /** Borrows a resource as {@link Pool#acquire(Duration)} does. */
    public long acquire(Duration timeout) throws InterruptedException {
        return office.issue(lender.acquire(Durations.timeout(timeout)));
    }

    /** Borrows a resource as {@link Pool#tryAcquire} does, or returns {@link #NONE}. */
    public long tryAcquire() {
        Entry entry = lender.tryAcquire();
        return entry == null ? NONE : office.issue(entry);
    }

    /**
     * Returns the ticket's resource.
     *
     * @throws IllegalStateException unless the ticket is that of a live loan from this pool
     */
    public T get(long ticket) {
        return Lease.onLoan(office.get(ticket));
    }

    /** Gives the resource back, and returns whether this call ended the loan. */
    public boolean release(long ticket) {
        return office.release(ticket);
    }

    /** Has the resource destroyed, and returns whether this call ended the loan. */
    public boolean invalidate(long ticket) {
        return office.invalidate(ticket);
    }
}
