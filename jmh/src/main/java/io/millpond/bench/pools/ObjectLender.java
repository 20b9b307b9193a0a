package io.millpond.bench.pools;

import java.time.Duration;
import org.openjdk.jmh.infra.Blackhole;

/** Builds every way of borrowing from three calls, for pools whose loan is an object of type {@code L}. */
abstract class ObjectLender<L> implements Lender {
    /** The peers' time limit, long enough that a starved caller is measured and does not fail the run. */
    static final Duration PATIENCE = Duration.ofMinutes(1);

    abstract L acquire() throws Exception;

    abstract void release(L loan) throws Exception;

    Object resource(L loan) {
        return loan;
    }

    @Override
    public <C> void use(Work<C> work, C context) throws Exception {
        L loan = acquire();
        try {
            work.run(context, resource(loan));
        } finally {
            release(loan);
        }
    }

    @Override
    public void useFour(Blackhole blackhole) throws Exception {
        L first = acquire();
        L second = acquire();
        L third = acquire();
        L fourth = acquire();
        blackhole.consume(resource(first));
        blackhole.consume(resource(second));
        blackhole.consume(resource(third));
        blackhole.consume(resource(fourth));
        release(fourth);
        release(third);
        release(second);
        release(first);
    }

    @Override
    public Rack rack(int slots) {
        Object[] loans = new Object[slots + 2 * Rack.MARGIN];
        return new Rack() {
            @Override
            public void acquire(int slot, Blackhole blackhole) throws Exception {
                L loan = ObjectLender.this.acquire();
                blackhole.consume(resource(loan));
                loans[MARGIN + slot] = loan;
            }

            @Override
            @SuppressWarnings("unchecked")
            public void release(int slot) throws Exception {
                ObjectLender.this.release((L) loans[MARGIN + slot]);
            }
        };
    }
}
