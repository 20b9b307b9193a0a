package io.millpond.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.KeyedPool;
import io.millpond.Lease;
import io.millpond.ManagedPool;
import io.millpond.Pool;
import io.millpond.PoolConfig;
import io.millpond.PoolStats;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What must hold for a pool after any test: never two holders, never more than the maximum, the full maximum still
 * borrowable, and after shutdown each resource destroyed exactly once.
 */
final class Audit {
    private static final int KEYS_TO_FILL = 3;

    final ManagedPool pool;
    final BackEnd backEnd;

    private final Rig rig;
    private final Runnable borrowEverything;
    private Runnable checkEachKey = () -> {};
    private int limit;

    Audit(Rig rig, Pool<Resource> pool, BackEnd backEnd) {
        this.rig = rig;
        this.pool = pool;
        this.backEnd = backEnd;
        limit = pool.config().maxSize();
        borrowEverything =
                () -> borrow(pool.config().maxSize(), pool::tryAcquire).forEach(Held::release);
    }

    Audit(Rig rig, KeyedPool<Object, Resource> pool, BackEnd backEnd, Function<Object, PoolConfig> configs) {
        this.rig = rig;
        this.pool = pool;
        this.backEnd = backEnd;
        limit = pool.stats().maxSize();
        borrowEverything = () -> borrowEverything(pool);
        checkEachKey = () -> {
            for (Object key : backEnd.keys()) {
                assertThat(backEnd.peak(key))
                        .as("the most resources of one key")
                        .isLessThanOrEqualTo(configs.apply(key).maxSize()
                                + (int) pool.stats().hungCalls());
            }
        };
    }

    void allow(int most) {
        limit = Math.max(limit, most);
    }

    void run() {
        if (!pool.stats().closed()) {
            pool.resume();
            await("every waiter to leave", () -> pool.stats().waiting() == 0);
            allow(pool.stats().maxSize());
            borrowEverything.run();
        }
        CompletableFuture<Void> done = pool.shutdown();
        await("the shutdown to end", () -> done.isDone() && pool.stats().hung() == 0 && backEnd.occupied() == 0);
        PoolStats stats = pool.stats();
        assertThat(backEnd.violations()).isEmpty();
        assertThat(backEnd.peak()).as("the most resources").isLessThanOrEqualTo(limit + (int) stats.hungCalls());
        checkEachKey.run();
        assertThat(backEnd.made())
                .as("resources not destroyed exactly once")
                .noneMatch(resource -> resource.destroys.get() != 1);
        assertThat(List.of(stats.total(), stats.waiting(), stats.creating())).containsOnly(0);
    }

    /** Some keys' own maximums, and then the total over new keys. */
    private void borrowEverything(KeyedPool<Object, Resource> keyed) {
        int total = keyed.stats().maxSize();
        for (Object key : backEnd.keys().stream().limit(KEYS_TO_FILL).toList()) {
            borrowFromKey(keyed, key, total).forEach(Held::release);
        }
        List<Held> loans = new ArrayList<>();
        while (loans.size() < total) {
            loans.addAll(borrowFromKey(keyed, "audit-" + loans.size(), total - loans.size()));
        }
        loans.forEach(Held::release);
    }

    private List<Held> borrowFromKey(KeyedPool<Object, Resource> keyed, Object key, int most) {
        List<Held> loans = borrow(1, () -> keyed.tryAcquire(key));
        loans.addAll(borrow(Math.min(most, keyed.stats(key).maxSize()) - 1, () -> keyed.tryAcquire(key)));
        return loans;
    }

    private List<Held> borrow(int count, Supplier<Lease<Resource>> tryAcquire) {
        List<Held> loans = new ArrayList<>();
        await("the full maximum to be lent", () -> {
            while (loans.size() < count) {
                Held loan = Held.of(tryAcquire.get());
                if (loan == null) {
                    return false;
                }
                loans.add(loan);
            }
            return true;
        });
        return loans;
    }

    /** Lets simulated time creep on, as the pool may be backing off. */
    private void await(String what, BooleanSupplier condition) {
        rig.await(what, () -> {
            boolean met = condition.getAsBoolean();
            if (!met) {
                rig.time.clock.advance(Duration.ofMillis(5));
            }
            return met;
        });
    }
}
