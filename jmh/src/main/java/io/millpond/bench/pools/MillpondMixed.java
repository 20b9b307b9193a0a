package io.millpond.bench.pools;

import io.millpond.Lease;
import io.millpond.Lifecycle;
import io.millpond.Pool;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Four pools of four types, taken in turn at one call site. For one thread. */
final class MillpondMixed implements Lender {
    private final Pool<?>[] pools;
    private int turn;

    MillpondMixed(Spec spec) {
        pools = Stream.<Callable<Object>>of(StringBuilder::new, BitSet::new, ArrayList::new, () -> new byte[16])
                .map(create ->
                        new MillpondLeases(Lifecycle.of(create, resource -> {}), MillpondLeases.sized(spec)).pool)
                .toArray(Pool<?>[]::new);
    }

    @Override
    public <C> void use(Work<C> work, C context) throws Exception {
        try (Lease<?> lease = pools[turn++ & (pools.length - 1)].acquire()) {
            work.run(context, lease.get());
        }
    }

    @Override
    public void close() {
        Stream.of(pools).forEach(Pool::close);
    }
}
