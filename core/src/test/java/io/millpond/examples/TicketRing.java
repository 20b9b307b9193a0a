package io.millpond.examples;

import io.millpond.Tickets;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Carries tickets from one thread to one other. It has a place for every buffer in the pool, so it is never full.
 * Agrona's ring buffers would serve, but they need a JVM flag.
 */
final class TicketRing {
    private final long[] tickets;
    private final AtomicLong published = new AtomicLong();

    // The consumer's own.
    private long taken;
    private long known;

    /** The size is a power of two. */
    TicketRing(int size) {
        tickets = new long[size];
    }

    void add(long ticket) {
        long next = published.getPlain();
        tickets[indexOf(next)] = ticket;
        published.setRelease(next + 1);
    }

    boolean isEmpty() {
        if (taken == known) {
            known = published.getAcquire();
        }
        return taken == known;
    }

    long poll() {
        return isEmpty() ? Tickets.NONE : tickets[indexOf(taken++)];
    }

    private int indexOf(long sequence) {
        return (int) sequence & (tickets.length - 1);
    }
}
