package io.millpond.bench.workloads;

import io.millpond.Lease;
import io.millpond.Pool;
import io.millpond.bench.pools.MillpondLeases;
import io.millpond.bench.pools.Spec;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A {@code tryAcquire} on a Millpond pool with everything on loan. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the state up
public class Exhausted {
    @Param("16")
    int size;

    private Pool<Object> pool;
    private Lease<?>[] leases;

    @Setup
    public void exhaust() throws InterruptedException {
        Spec spec = Spec.full(size, 1);
        pool = Pool.open(
                MillpondLeases.lifecycle(spec), MillpondLeases.sized(spec).build());
        leases = new Lease<?>[size];
        for (int i = 0; i < size; i++) {
            leases[i] = pool.acquire();
        }
    }

    @Benchmark
    public void miss() {
        if (pool.tryAcquire() != null) {
            throw new IllegalStateException("An exhausted pool lent a resource");
        }
    }

    @TearDown
    public void close() {
        for (Lease<?> lease : leases) {
            lease.close();
        }
        pool.close();
    }
}
