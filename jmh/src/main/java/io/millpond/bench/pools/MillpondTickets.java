package io.millpond.bench.pools;

import io.millpond.Pool;
import io.millpond.Tickets;
import org.openjdk.jmh.infra.Blackhole;

/** Millpond's loans as numbers. */
final class MillpondTickets implements Lender {
    private final Pool<Object> pool;
    private final Tickets<Object> tickets;

    MillpondTickets(Spec spec) {
        pool = new MillpondLeases(spec).pool;
        tickets = pool.tickets();
    }

    @Override
    public <C> void use(Work<C> work, C context) throws Exception {
        long ticket = tickets.acquire();
        try {
            work.run(context, tickets.get(ticket));
        } finally {
            tickets.release(ticket);
        }
    }

    @Override
    public Rack rack(int slots) {
        long[] loans = new long[slots + 2 * Rack.MARGIN];
        return new Rack() {
            @Override
            public void acquire(int slot, Blackhole blackhole) throws InterruptedException {
                long ticket = tickets.acquire();
                blackhole.consume(tickets.get(ticket));
                loans[MARGIN + slot] = ticket;
            }

            @Override
            public void release(int slot) {
                tickets.release(loans[MARGIN + slot]);
            }
        };
    }

    @Override
    public void close() {
        pool.close();
    }
}
