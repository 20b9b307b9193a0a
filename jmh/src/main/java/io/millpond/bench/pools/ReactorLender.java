package io.millpond.bench.pools;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.pool.InstrumentedPool;
import reactor.pool.PoolBuilder;
import reactor.pool.PooledRef;

/** reactor-pool, with no eviction and no timeout. */
final class ReactorLender extends ObjectLender<PooledRef<Object>> implements AsyncLender<PooledRef<Object>> {
    private final InstrumentedPool<Object> pool;
    private final Mono<PooledRef<Object>> acquisition;

    ReactorLender(Spec spec) {
        Mono<Object> create = Mono.fromCallable(spec::create);
        if (spec.createMillis() > 0) {
            create = create.subscribeOn(Schedulers.newBoundedElastic(spec.size(), spec.size(), "create", 1, true));
        }
        pool = PoolBuilder.from(create)
                .sizeBetween(spec.initialSize(), spec.size())
                .buildPool();
        pool.warmup().block();
        acquisition = pool.acquire();
    }

    @Override
    PooledRef<Object> acquire() {
        return requireNonNull(acquisition.block());
    }

    @Override
    Object resource(PooledRef<Object> loan) {
        return loan.poolable();
    }

    @Override
    public void release(PooledRef<Object> loan) {
        loan.release().subscribe();
    }

    @Override
    public Runnable requester(Consumer<PooledRef<Object>> granted, Consumer<Throwable> failed) {
        return () -> acquisition.subscribe(granted, failed);
    }

    @Override
    public void close() {
        pool.dispose();
    }
}
