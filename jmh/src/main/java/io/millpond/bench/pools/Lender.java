package io.millpond.bench.pools;

import org.openjdk.jmh.infra.Blackhole;

/** An open pool. A fork only ever opens one kind, so the JIT inlines these calls. */
public interface Lender extends AutoCloseable {
    /** Borrows a resource, gives it to {@code work} and returns it. */
    <C> void use(Work<C> work, C context) throws Exception;

    /** Holds four resources at once, and returns them in reverse order. */
    default void useFour(Blackhole blackhole) throws Exception {
        throw new UnsupportedOperationException(getClass().getSimpleName() + " has no nested loans");
    }

    /** Makes room for loans that outlive a call. */
    default Rack rack(int slots) {
        throw new UnsupportedOperationException(getClass().getSimpleName() + " has no lasting loans");
    }

    /** The view of the pool that the calling thread should use. Closing the pool closes its views. */
    default Lender forThisThread() throws Exception {
        return this;
    }

    @Override
    default void close() throws Exception {}

    /** What a borrower does. It takes a context so that it need capture nothing, even with escape analysis off. */
    interface Work<C> {
        /** Keeps the resource from being optimised away, and does nothing else. */
        Work<Blackhole> TOUCH = Blackhole::consume;

        /** Uses the resource. */
        void run(C context, Object resource) throws Exception;
    }

    /** Numbered slots that hold one loan each. Callers order their own accesses to a slot. */
    interface Rack {
        /** Unused slots at each end, as a collection may move two threads' racks onto one cache line. */
        int MARGIN = 32;

        /** Borrows a resource into an empty slot. */
        void acquire(int slot, Blackhole blackhole) throws Exception;

        /** Returns the loan in a slot. */
        void release(int slot) throws Exception;

        /** Borrows into every slot below {@code count}. */
        default void fill(int count, Blackhole blackhole) throws Exception {
            for (int slot = 0; slot < count; slot++) {
                acquire(slot, blackhole);
            }
        }
    }
}
