package io.millpond.bench.pools;

import io.millpond.Lease;
import io.millpond.Lifecycle;
import io.millpond.Pool;
import io.millpond.PoolConfig;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.openjdk.jmh.infra.Blackhole;

/** Millpond as most people use it: a lease in a try-with-resources statement. */
public class MillpondLeases extends ObjectLender<Lease<Object>> implements AsyncLender<Lease<Object>> {
    final Pool<Object> pool;

    MillpondLeases(Spec spec) {
        this(lifecycle(spec), sized(spec));
    }

    MillpondLeases(Lifecycle<Object> lifecycle, PoolConfig.Builder config) {
        pool = Pool.open(lifecycle, config.build());
    }

    /** Default settings, but for the size. */
    public static PoolConfig.Builder sized(Spec spec) {
        return PoolConfig.builder().maxSize(spec.size()).initialSize(spec.initialSize());
    }

    /** Plain objects, with no hook to check or reset them. */
    public static Lifecycle<Object> lifecycle(Spec spec) {
        return Lifecycle.of(spec::create, resource -> {});
    }

    @Override
    public <C> void use(Work<C> work, C context) throws Exception {
        try (Lease<Object> lease = pool.acquire()) {
            work.run(context, lease.get());
        }
    }

    @Override
    public void useFour(Blackhole blackhole) throws InterruptedException {
        try (Lease<Object> first = pool.acquire();
                Lease<Object> second = pool.acquire();
                Lease<Object> third = pool.acquire();
                Lease<Object> fourth = pool.acquire()) {
            blackhole.consume(first.get());
            blackhole.consume(second.get());
            blackhole.consume(third.get());
            blackhole.consume(fourth.get());
        }
    }

    @Override
    Lease<Object> acquire() throws InterruptedException {
        return pool.acquire();
    }

    @Override
    Object resource(Lease<Object> lease) {
        return lease.get();
    }

    @Override
    public void release(Lease<Object> lease) {
        lease.close();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // the callback handles both outcomes
    public Runnable requester(Consumer<Lease<Object>> granted, Consumer<Throwable> failed) {
        BiConsumer<Lease<Object>, Throwable> callback = (lease, failure) -> {
            if (failure == null) {
                granted.accept(lease);
            } else {
                failed.accept(failure);
            }
        };
        return () -> pool.acquireAsync().whenComplete(callback);
    }

    @Override
    public void close() {
        pool.close();
    }

    /** Borrows through {@link Pool#use}. */
    static final class ByFunction extends MillpondLeases {
        ByFunction(Spec spec) {
            super(spec);
        }

        @Override
        public <C> void use(Work<C> work, C context) throws Exception {
            pool.use(resource -> {
                work.run(context, resource);
                return resource;
            });
        }
    }
}
