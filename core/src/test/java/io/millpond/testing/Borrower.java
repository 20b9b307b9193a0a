package io.millpond.testing;

import io.millpond.KeyedPool;
import io.millpond.Lease;
import io.millpond.ManagedPool;
import io.millpond.Pool;
import io.millpond.PoolStats;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Borrows from a plain pool, or from one key of a keyed pool, in one {@link Way}. */
public final class Borrower {
    static final String KEY = "key-" + Resource.SECRET;

    public final ManagedPool pool;

    private final Rig rig;
    private final Way way;
    private final Pool<Resource> plain;
    private final KeyedPool<Object, Resource> keyed;
    private volatile Thread latestCaller;

    Borrower(Rig rig, Way way, Pool<Resource> plain, KeyedPool<Object, Resource> keyed) {
        this.rig = rig;
        this.way = way;
        this.plain = plain;
        this.keyed = keyed;
        pool = way.isKeyed() ? keyed : plain;
    }

    public PoolStats stats() {
        return pool.stats();
    }

    public Held tryAcquire() {
        if (way == Way.TICKET) {
            return Held.of(plain.tickets(), plain.tickets().tryAcquire());
        }
        return Held.of(way.isKeyed() ? keyed.tryAcquire(KEY) : plain.tryAcquire());
    }

    /** Blocks this thread, which therefore drives no housekeeper. */
    public Held acquire(Duration timeout) throws InterruptedException {
        return switch (way) {
            case LEASE -> Held.of(plain.acquire(timeout));
            case TICKET -> Held.of(plain.tickets(), plain.tickets().acquire(timeout));
            case KEYED -> Held.of(keyed.acquire(KEY, timeout));
            case ASYNC, KEYED_ASYNC -> {
                try {
                    yield Held.of(acquireAsync(timeout).join());
                } catch (CompletionException refused) {
                    throw (RuntimeException) refused.getCause();
                }
            }
        };
    }

    public Held acquire() throws InterruptedException {
        return acquire(Rig.PATIENCE);
    }

    /** Returns the pool's own future. */
    public CompletableFuture<Lease<Resource>> acquireAsync(Duration timeout) {
        return way.isKeyed() ? keyed.acquireAsync(KEY, timeout) : plain.acquireAsync(timeout);
    }

    /** Begins to acquire without blocking this thread. */
    public CompletableFuture<Held> request(Duration timeout) {
        if (way.isAsync()) {
            return acquireAsync(timeout).thenApply(Held::of);
        }
        return rig.spawn(() -> {
            latestCaller = Thread.currentThread();
            return acquire(timeout);
        });
    }

    /** Begins to acquire, and returns once the caller is in line. */
    public CompletableFuture<Held> queue(Duration timeout) {
        int before = stats().waiting();
        CompletableFuture<Held> request = request(timeout);
        rig.await("the caller to wait", () -> stats().waiting() > before);
        rig.await("the caller to park", () -> way.isAsync() || latestCaller.getState() == Thread.State.TIMED_WAITING);
        return request;
    }

    /** Acquires while driving the simulation. The loan is released before the audit, if the test has not ended it. */
    public Held hold() {
        return rig.releaseLater(rig.result(request(Rig.PATIENCE)));
    }

    public List<Held> hold(int count) {
        List<Held> loans = new ArrayList<>();
        while (loans.size() < count) {
            loans.add(hold());
        }
        return loans;
    }
}
