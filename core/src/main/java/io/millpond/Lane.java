package io.millpond;

import io.millpond.engine.LaneDesk;

/**
 * Resources set aside for one thread, and lent as tickets with no atomic instruction and no garbage.
 *
 * <p>A lane belongs to the first thread that acquires from it; any call from another then throws {@link
 * IllegalStateException}. Its tickets are guarded as {@link Tickets} are, and a stale one recurs only after
 * 2<sup>43</sup> further loans of its resource. A lane never validates, and runs {@code reset} on release. An
 * overlong loan is reported as a leak, but {@code reclaimLeaks} does not end it.
 *
 * @param <T> the type of resource
 */
public final class Lane<T> implements AutoCloseable {
    private final LaneDesk desk;

    Lane(LaneDesk desk) {
        this.desk = desk;
    }

    /**
     * Borrows a resource. It never waits, since no other thread could release one.
     *
     * @throws PoolTimeoutException if nothing is free, or the pool is suspended
     * @throws PoolClosedException if the lane or its pool is closed
     */
    public long acquire() {
        return desk.acquire();
    }

    /**
     * Borrows a resource, or returns {@link Tickets#NONE}.
     *
     * @throws PoolClosedException if the lane or its pool is closed
     */
    public long tryAcquire() {
        return desk.tryAcquire();
    }

    /**
     * Returns the ticket's resource.
     *
     * @throws IllegalStateException unless the ticket is that of a live loan from this lane
     */
    public T get(long ticket) {
        return Lease.onLoan(desk.get(ticket));
    }

    /** Gives the resource back to the lane, and returns whether this call ended the loan. */
    public boolean release(long ticket) {
        return desk.release(ticket);
    }

    /** Has the resource destroyed, and returns whether this call ended the loan. A later poll replaces it. */
    public boolean invalidate(long ticket) {
        return desk.invalidate(ticket);
    }

    /**
     * Swaps out resources that are due for keepalive or retirement, and brings in replacements. Call it in the duty
     * cycle: it never blocks, and costs a few loads when there is nothing to do.
     *
     * @return how many of the lane's resources came, went or were swapped
     */
    public int poll() {
        return desk.poll();
    }

    /**
     * Gives the resources back to the pool, those on loan as they are released. Once the owner has ended, any thread may
     * call it.
     */
    @Override
    public void close() {
        desk.close();
    }
}
