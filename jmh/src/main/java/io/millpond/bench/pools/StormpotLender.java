package io.millpond.bench.pools;

import stormpot.Allocator;
import stormpot.Expiration;
import stormpot.Pool;
import stormpot.PoolBuilder;
import stormpot.PoolTap;
import stormpot.Pooled;
import stormpot.Slot;
import stormpot.Timeout;

/** Stormpot. Its classes need JDK 21, so older JDKs leave this file out and nothing refers to it but by name. */
final class StormpotLender extends ObjectLender<Pooled<Object>> {
    private static final Timeout TIMEOUT = new Timeout(PATIENCE);

    private final Pool<Pooled<Object>> pool;
    private final PoolTap<Pooled<Object>> tap;
    private final boolean tapPerThread;

    StormpotLender(Spec spec, Contender variant) throws InterruptedException {
        PoolBuilder<Pooled<Object>> builder = Pool.from(new Allocator<Pooled<Object>>() {
                    @Override
                    public Pooled<Object> allocate(Slot slot) throws InterruptedException {
                        return new Pooled<>(slot, spec.create());
                    }

                    @Override
                    public void deallocate(Pooled<Object> resource) {}
                })
                .setSize(spec.size())
                .setOptimizeForReducedMemoryUsage(false);
        if (variant != Contender.STORMPOT) {
            builder.setExpiration(Expiration.never()).setBackgroundExpirationEnabled(false);
        }
        pool = builder.build();
        tap = variant == Contender.STORMPOT_VIRTUAL ? pool.getVirtualThreadSafeTap() : pool;
        tapPerThread = variant == Contender.STORMPOT_OWN_TAP;
        while (pool.getManagedPool().getAllocationCount() < spec.initialSize()) {
            Thread.sleep(1);
        }
    }

    private StormpotLender(Pool<Pooled<Object>> pool) {
        this.pool = pool;
        tap = pool.getSingleThreadedTap();
        tapPerThread = false;
    }

    @Override
    public Lender forThisThread() {
        return tapPerThread ? new StormpotLender(pool) : this;
    }

    @Override
    Pooled<Object> acquire() throws InterruptedException {
        return tap.claim(TIMEOUT);
    }

    @Override
    Object resource(Pooled<Object> loan) {
        return loan.getObject();
    }

    @Override
    void release(Pooled<Object> loan) {
        loan.release();
    }

    @Override
    public void close() {
        pool.shutdown();
    }
}
