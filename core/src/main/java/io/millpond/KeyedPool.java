package io.millpond;

import static java.util.Objects.requireNonNull;

import io.millpond.engine.Census;
import io.millpond.engine.Engine;
import io.millpond.engine.Entry;
import io.millpond.engine.Lender;
import io.millpond.engine.OutOfLine;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A pool for each key, all within one total. Each method acts as its namesake in {@link Pool} does.
 *
 * <p>A key starts lazily on first use, and is dropped after {@code idleTimeout} unused. When the total is reached, a key
 * with waiters takes over other keys' idle places, and busy keys give way to whichever has waited longest. Keys are
 * compared with {@code equals}, and are never printed.
 *
 * @param <K> the type of key
 * @param <T> the type of resource
 */
public final class KeyedPool<K, T> implements ManagedPool {
    private static MethodHandle lendSlowly =
            OutOfLine.method(MethodHandles.lookup(), "lendSlowly", Entry.class, Object.class, long.class);

    private final String name;
    private final Keys<K, T> keys;

    private KeyedPool(String name, Keys<K, T> keys) {
        this.name = name;
        this.keys = keys;
    }

    /** Opens a keyed pool with the same settings for each key, and no limit on waiters beyond each key's own. */
    public static <K, T> KeyedPool<K, T> open(
            Function<? super K, Lifecycle<T>> lifecycles, PoolConfig perKey, int maxTotal) {
        return open(lifecycles, perKey, maxTotal, PoolConfig.UNLIMITED);
    }

    /** Opens a keyed pool with the same settings for each key, and a limit on waiters over all keys. */
    public static <K, T> KeyedPool<K, T> open(
            Function<? super K, Lifecycle<T>> lifecycles, PoolConfig perKey, int maxTotal, int maxTotalWaiters) {
        return open(lifecycles, key -> perKey, requireNonNull(perKey, "perKey"), maxTotal, maxTotalWaiters);
    }

    /** Opens a keyed pool with settings by key. It has no MBean or status line, as those belong to the whole. */
    public static <K, T> KeyedPool<K, T> open(
            Function<? super K, Lifecycle<T>> lifecycles, Function<? super K, PoolConfig> configs, int maxTotal) {
        return open(lifecycles, configs, PoolConfig.defaults(), maxTotal, PoolConfig.UNLIMITED);
    }

    /**
     * Opens a keyed pool with every option. The two functions run on a key's first callers, perhaps more than once, and
     * should be quick.
     *
     * @param whole gives the name, MBean and status line of the pool as a whole, and the listener of each key whose
     *     settings have none
     */
    public static <K, T> KeyedPool<K, T> open(
            Function<? super K, Lifecycle<T>> lifecycles,
            Function<? super K, PoolConfig> configs,
            PoolConfig whole,
            int maxTotal,
            int maxTotalWaiters) {
        requireNonNull(lifecycles, "lifecycles");
        requireNonNull(configs, "configs");
        if (maxTotal < 1) {
            throw new IllegalArgumentException("maxTotal must be at least 1, but is " + maxTotal);
        }
        if (maxTotalWaiters < 0) {
            throw new IllegalArgumentException("maxTotalWaiters must be at least 0, but is " + maxTotalWaiters);
        }
        String name = EngineSettings.nameFor(requireNonNull(whole, "whole"));
        Keys<K, T> keys = new Keys<>(name, lifecycles, configs, whole, maxTotal, maxTotalWaiters);
        KeyedPool<K, T> pool = new KeyedPool<>(name, keys);
        keys.monitor.start(pool);
        return pool;
    }

    /** Borrows one of the key's resources within its {@code acquireTimeout}. */
    public Lease<T> acquire(K key) throws InterruptedException {
        return Lease.of(lend(key, Engine.USUAL_TIMEOUT));
    }

    /** Borrows one of the key's resources within a timeout. */
    public Lease<T> acquire(K key, Duration timeout) throws InterruptedException {
        return Lease.of(lend(key, Durations.timeout(timeout)));
    }

    /** Borrows one of the key's free resources, or returns null and starts growth. Only a key's first use locks. */
    public @Nullable Lease<T> tryAcquire(K key) {
        Entry usual = tryUsual(key);
        Entry entry = usual != null ? usual : tryLend(key);
        return entry == null ? null : Lease.of(entry);
    }

    /** Borrows one of the key's resources for one piece of work. */
    public <R extends @Nullable Object, X extends Exception> R use(K key, Pool.Work<? super T, R, X> work)
            throws X, InterruptedException {
        requireNonNull(work, "work");
        return acquire(key).use(work);
    }

    /** As {@link #use(Object, Pool.Work)}, with a timeout for the wait. */
    public <R extends @Nullable Object, X extends Exception> R use(
            K key, Duration timeout, Pool.Work<? super T, R, X> work) throws X, InterruptedException {
        requireNonNull(work, "work");
        return acquire(key, timeout).use(work);
    }

    /** Borrows one of the key's resources without blocking. */
    public CompletableFuture<Lease<T>> acquireAsync(K key) {
        return lendAsync(key, Engine.USUAL_TIMEOUT, null);
    }

    /** As {@link #acquireAsync(Object)}, with a timeout. */
    public CompletableFuture<Lease<T>> acquireAsync(K key, Duration timeout) {
        return lendAsync(key, Durations.timeout(timeout), null);
    }

    /** As {@link #acquireAsync(Object, Duration)}, but a future that had to wait is completed on the executor. */
    public CompletableFuture<Lease<T>> acquireAsync(K key, Duration timeout, Executor executor) {
        return lendAsync(key, Durations.timeout(timeout), requireNonNull(executor, "executor"));
    }

    /** Borrows one of the key's resources without blocking, and holds it until the work's stage ends. */
    public <R extends @Nullable Object> CompletableFuture<R> useAsync(
            K key, Function<? super T, ? extends CompletionStage<R>> work) {
        requireNonNull(work, "work");
        return AsyncLoans.use(acquireAsync(key), work);
    }

    /** As {@link #useAsync(Object, Function)}, with a timeout for the wait. */
    public <R extends @Nullable Object> CompletableFuture<R> useAsync(
            K key, Duration timeout, Function<? super T, ? extends CompletionStage<R>> work) {
        requireNonNull(work, "work");
        return AsyncLoans.use(acquireAsync(key, timeout), work);
    }

    /** As {@link #useAsync(Object, Duration, Function)}, but work that had to wait starts on the executor. */
    public <R extends @Nullable Object> CompletableFuture<R> useAsync(
            K key, Duration timeout, Executor executor, Function<? super T, ? extends CompletionStage<R>> work) {
        requireNonNull(work, "work");
        return AsyncLoans.use(acquireAsync(key, timeout, executor), work);
    }

    /** Has one of the key's resources destroyed, now or when its loan ends. Returns whether it was found. */
    public boolean evict(K key, T resource) {
        Engine engine = keys.find(key);
        return engine != null && engine.evict(requireNonNull(resource, "resource"));
    }

    /** Takes a snapshot of one key. Every figure is zero for a key that is not in use. */
    public PoolStats stats(K key) {
        Engine engine = keys.find(key);
        return engine == null ? new PoolStats(name, Census.EMPTY) : new PoolStats(engine.name(), engine.census());
    }

    /** Returns how many keys are in use, counting removed ones whose resources are not all gone. */
    public int keyCount() {
        return keys.count();
    }

    /** Replaces one key's resources. */
    public void refresh(K key) {
        Engine engine = keys.find(key);
        if (engine != null) {
            engine.refresh();
        }
    }

    /**
     * Drops a key: its idle resources are destroyed, and its loans finish. Callers that are waiting for it, or come
     * later, start it afresh.
     */
    public void remove(K key) {
        Engine engine = keys.find(key);
        if (engine != null) {
            engine.shutdown.begin();
        }
    }

    @Override
    public String name() {
        return name;
    }

    /** Takes a snapshot of all keys together. Its counts include keys that have been dropped. */
    @Override
    public PoolStats stats() {
        return new PoolStats(name, keys.census());
    }

    @Override
    public List<Loan> loans() {
        return Loan.oldestFirst(keys.engines().stream().flatMap(engine -> engine.holdings().stream()));
    }

    /** Changes the sizes of every key, present and future. The total stays as it is. */
    @Override
    public void resize(int minIdle, int maxSize) {
        keys.resize(minIdle, maxSize);
    }

    @Override
    public void refresh() {
        keys.engines().forEach(Engine::refresh);
    }

    @Override
    public void suspend() {
        keys.setSuspended(true);
    }

    @Override
    public void resume() {
        keys.setSuspended(false);
    }

    @Override
    public CompletableFuture<Void> shutdown() {
        keys.shutdown();
        return keys.whenDone();
    }

    @Override
    public void close() {
        awaitIdle(keys.shutdown());
    }

    @Override
    public void close(Duration grace) {
        long nanos = Durations.timeout(grace);
        List<Engine> engines = keys.shutdown();
        engines.forEach(engine -> engine.shutdown.awaitLoans(nanos));
        engines.forEach(engine -> engine.shutdown.reclaimLoans());
        awaitIdle(engines);
    }

    @Override
    public String toString() {
        return "KeyedPool " + name;
    }

    private void awaitIdle(List<Engine> engines) {
        engines.forEach(engine -> engine.shutdown.awaitIdle());
        keys.finishIfDone();
    }

    private @Nullable Entry tryUsual(K key) {
        Lender lender = keys.lenderOf(key);
        return lender == null ? null : lender.tryUsual();
    }

    private Entry lend(K key, long timeout) throws InterruptedException {
        Entry usual = tryUsual(key);
        try {
            return usual != null ? usual : (Entry) lendSlowly.invokeExact(this, (Object) key, timeout);
        } catch (Throwable thrown) {
            throw OutOfLine.rethrow(thrown);
        }
    }

    // A key's engine can close at any moment, by expiry or removal. The caller then moves on to its successor.

    @SuppressWarnings("UnusedMethod") // Called out of line.
    private Entry lendSlowly(K key, long timeout) throws InterruptedException {
        long left = timeout;
        while (true) {
            Engine engine = keys.engineFor(key);
            long allowed = engine.timeout(left);
            long startedAt = engine.now();
            try {
                return engine.lender.acquire(allowed);
            } catch (PoolClosedException dropped) {
                left = remaining(allowed, engine.now() - startedAt);
            }
        }
    }

    private @Nullable Entry tryLend(K key) {
        while (true) {
            try {
                return keys.engineFor(key).lender.tryAcquire();
            } catch (PoolClosedException dropped) {
                if (keys.isClosed()) {
                    throw dropped;
                }
            }
        }
    }

    private CompletableFuture<Lease<T>> lendAsync(K key, long timeout, @Nullable Executor executor) {
        Entry usual = tryUsual(key);
        if (usual != null) {
            return CompletableFuture.completedFuture(Lease.of(usual));
        }
        CompletableFuture<Lease<T>> result = new CompletableFuture<>();
        attempt(key, timeout, executor, result);
        return result;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback passes every outcome on.
    private void attempt(K key, long timeout, @Nullable Executor executor, CompletableFuture<Lease<T>> result) {
        Engine engine;
        try {
            engine = keys.engineFor(key);
        } catch (Throwable failure) {
            result.completeExceptionally(failure);
            return;
        }
        long allowed = engine.timeout(timeout);
        long startedAt = engine.now();
        CompletableFuture<Lease<T>> loan = AsyncLoans.acquire(engine, allowed, executor);
        AsyncLoans.cancelWith(result, loan);
        loan.whenComplete((lease, failure) -> {
            if (failure instanceof PoolClosedException && !result.isDone()) {
                attempt(key, remaining(allowed, engine.now() - startedAt), executor, result);
            } else if (failure != null) {
                result.completeExceptionally(failure);
            } else if (!result.complete(lease)) {
                lease.close();
            }
        });
    }

    /** Never zero unless it began so, as a zero timeout would skip the check after idleness. */
    private static long remaining(long allowed, long spent) {
        return allowed == 0 ? 0 : Math.max(1, allowed - spent);
    }
}
