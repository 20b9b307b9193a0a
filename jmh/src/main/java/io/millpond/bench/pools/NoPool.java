package io.millpond.bench.pools;

/** Lends one object to everyone, which shows what the benchmark itself costs. */
class NoPool implements Lender {
    final Object resource = new Object();

    @Override
    public <C> void use(Work<C> work, C context) throws Exception {
        work.run(context, resource);
    }

    /** The least that a shared pool can do for a loan: one CAS and one store, on a word that no one else touches. */
    static final class CasAndStore extends NoPool {
        private final PaddedInt state = new PaddedInt();

        @Override
        public <C> void use(Work<C> work, C context) throws Exception {
            if (!state.compareAndSet(0, 1)) {
                throw new IllegalStateException("Each thread needs its own word");
            }
            work.run(context, resource);
            state.setRelease(0);
        }

        @Override
        public Lender forThisThread() {
            return new CasAndStore();
        }
    }
}
