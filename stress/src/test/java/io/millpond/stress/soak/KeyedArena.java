package io.millpond.stress.soak;

import io.millpond.KeyedPool;
import io.millpond.Lease;
import io.millpond.stress.rig.Item;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A {@link KeyedPool} with more keys than places, so that keys keep taking places from each other. */
final class KeyedArena extends ItemArena {
    private static final int KEYS = 12;
    private static final int PER_KEY = 3;
    private static final int TOTAL = 8;

    private final KeyedPool<Integer, Item> pool;

    KeyedArena(Crew crew) {
        super(crew, TOTAL, false, Duration.ofMillis(20));
        pool = KeyedPool.open(
                key -> hooks.lifecycle(), restless("keyed", PER_KEY).build(), TOTAL);
    }

    @Override
    KeyedPool<Integer, Item> pool() {
        return pool;
    }

    @Override
    int size() {
        return PER_KEY;
    }

    @Override
    int capacity() {
        return TOTAL;
    }

    @Override
    Lease<Item> acquire(Duration timeout) throws InterruptedException {
        return pool.acquire(anyKey(), timeout);
    }

    @Override
    CompletableFuture<Lease<Item>> acquireAsync(Duration timeout) {
        return pool.acquireAsync(anyKey(), timeout);
    }

    @Override
    Lease<Item> acquireNumber(int number) throws InterruptedException {
        return pool.acquire(number, Crew.PATIENCE);
    }

    @Override
    void startCallers() {
        crew.startCallers("keyed", 12, Duration.ofMillis(4), this::borrowAwkwardly);
    }

    @Override
    void sabotage() {
        if (Crew.below(4) == 0) {
            pool.remove(anyKey());
            crew.countFault("remove key");
        } else {
            super.sabotage();
        }
    }

    /** Low keys are busy, and high ones rare enough to expire. */
    private static int anyKey() {
        return Crew.below(1 + Crew.below(KEYS));
    }
}
