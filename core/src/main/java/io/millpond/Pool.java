package io.millpond;

import static java.util.Objects.requireNonNull;

import io.millpond.engine.Engine;
import io.millpond.engine.Entry;
import io.millpond.engine.LaneDesk;
import io.millpond.engine.Lender;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A lock-free pool of resources.
 *
 * <pre>{@code
 * Pool<Conn> pool = Pool.open(Lifecycle.of(Conn::open).validate(Conn::ping));
 *
 * try (Lease<Conn> lease = pool.acquire()) {
 *     lease.get().send(order);
 * }
 * }</pre>
 *
 * <p>A resource has one holder at a time. Waiters, blocking and asynchronous, are served in one order. Creating, checking
 * and destroying happen on workers, so a caller's deadline holds whatever hangs.
 *
 * @param <T> the type of resource
 */
public final class Pool<T> implements ManagedPool {
    private final String name;
    private final Engine engine;

    private final Lender lender;
    private final long timeout;
    private final Tickets<T> tickets;
    private volatile PoolConfig config;

    /**
     * Work done with a borrowed resource.
     *
     * @param <T> the type of resource
     * @param <R> the type of result
     * @param <X> the checked exception that the work may throw
     */
    @FunctionalInterface
    public interface Work<T, R extends @Nullable Object, X extends Exception> {
        /** Does the work. The resource must not be kept afterwards. */
        R apply(T resource) throws X;
    }

    private Pool(String name, Engine engine, PoolConfig config) {
        this.name = name;
        this.engine = engine;
        this.config = config;

        lender = engine.lender;
        timeout = engine.timeout();
        tickets = new Tickets<>(engine);
    }

    /** Opens a pool with the default settings, as {@link #open(Lifecycle, PoolConfig)} does. */
    public static <T> Pool<T> open(Lifecycle<T> lifecycle) {
        return open(lifecycle, PoolConfig.defaults());
    }

    /**
     * Opens a pool, and waits while its {@code initialSize} resources are made in parallel.
     *
     * @throws PoolUnavailableException if none can be made (for a fixed pool, not all), or the thread is interrupted,
     *     which stays set. Nothing is left behind.
     */
    public static <T> Pool<T> open(Lifecycle<T> lifecycle, PoolConfig config) {
        requireNonNull(lifecycle, "lifecycle");
        String name = EngineSettings.nameFor(requireNonNull(config, "config"));
        Monitor monitor = new Monitor(config);
        Engine engine = new Engine(
                EngineSettings.of(name, config, lifecycle, config.initialSize()), lifecycle.hooks(), monitor, null);
        engine.start();
        Pool<T> pool = new Pool<>(name, engine, config);
        monitor.start(pool);
        return pool;
    }

    /** Borrows a resource within {@code acquireTimeout}, as {@link #acquire(Duration)} does. */
    public Lease<T> acquire() throws InterruptedException {
        return Lease.of(lender.acquire());
    }

    /**
     * Borrows a resource, waiting if need be. A timeout of zero acts as {@link #tryAcquire}, and throws on a miss.
     *
     * @throws InterruptedException if the thread is interrupted and has to wait; otherwise an interrupt stays set
     * @throws PoolTimeoutException if none came free in time
     * @throws PoolOverloadedException if {@code maxWaiters} callers are already waiting
     * @throws PoolUnavailableException under {@code failFast}, if the pool is empty and creation is failing
     * @throws PoolClosedException if the pool is closed, or closes during the wait
     */
    public Lease<T> acquire(Duration timeout) throws InterruptedException {
        return Lease.of(lender.acquire(Durations.timeout(timeout)));
    }

    /**
     * Borrows a free resource, or returns null and starts growth. It takes no lock and never validates. It can miss a
     * resource only if that is in transit or owed to a waiter.
     *
     * @throws PoolClosedException if the pool is closed
     */
    public @Nullable Lease<T> tryAcquire() {
        Entry entry = lender.tryAcquire();
        return entry == null ? null : Lease.of(entry);
    }

    /** Borrows a resource for one piece of work. If that throws, the resource is destroyed unless {@code keepOn} says. */
    public <R extends @Nullable Object, X extends Exception> R use(Work<? super T, R, X> work)
            throws X, InterruptedException {
        requireNonNull(work, "work");
        return acquire().use(work);
    }

    /** As {@link #use(Work)}, with a timeout for the wait. */
    public <R extends @Nullable Object, X extends Exception> R use(Duration timeout, Work<? super T, R, X> work)
            throws X, InterruptedException {
        requireNonNull(work, "work");
        return acquire(timeout).use(work);
    }

    /** Borrows a resource within {@code acquireTimeout}, as {@link #acquireAsync(Duration)} does. */
    public CompletableFuture<Lease<T>> acquireAsync() {
        return AsyncLoans.acquire(engine, timeout, null);
    }

    /**
     * Borrows a resource without blocking. The future is complete already if one is free; otherwise a worker completes
     * it, or fails it as {@link #acquire(Duration)} would throw.
     *
     * <p>Cancelling or completing this future loses nothing. A stage derived from it is another matter: if that times
     * out or is cancelled, no one closes the lease. {@link #useAsync(Function)} has no such gap.
     */
    public CompletableFuture<Lease<T>> acquireAsync(Duration timeout) {
        return AsyncLoans.acquire(engine, Durations.timeout(timeout), null);
    }

    /** As {@link #acquireAsync(Duration)}, but a future that had to wait is completed on the executor. */
    public CompletableFuture<Lease<T>> acquireAsync(Duration timeout, Executor executor) {
        return AsyncLoans.acquire(engine, Durations.timeout(timeout), requireNonNull(executor, "executor"));
    }

    /**
     * Borrows a resource without blocking, and holds it until the work's stage ends. If that fails, the resource is
     * destroyed unless {@code keepOn} says otherwise. The work starts on this thread if a resource is free, and otherwise
     * on a worker. Cancelling the result gives up the wait; work that has started keeps its loan until it ends.
     */
    public <R extends @Nullable Object> CompletableFuture<R> useAsync(
            Function<? super T, ? extends CompletionStage<R>> work) {
        requireNonNull(work, "work");
        return AsyncLoans.use(acquireAsync(), work);
    }

    /** As {@link #useAsync(Function)}, with a timeout for the wait. */
    public <R extends @Nullable Object> CompletableFuture<R> useAsync(
            Duration timeout, Function<? super T, ? extends CompletionStage<R>> work) {
        requireNonNull(work, "work");
        return AsyncLoans.use(acquireAsync(timeout), work);
    }

    /** As {@link #useAsync(Duration, Function)}, but work that had to wait starts on the executor. */
    public <R extends @Nullable Object> CompletableFuture<R> useAsync(
            Duration timeout, Executor executor, Function<? super T, ? extends CompletionStage<R>> work) {
        requireNonNull(work, "work");
        return AsyncLoans.use(acquireAsync(timeout, executor), work);
    }

    /**
     * Has a resource destroyed: now if it is idle, or else when its loan ends. It searches the whole pool.
     *
     * @return whether the resource was one of this pool's
     */
    public boolean evict(T resource) {
        return engine.evict(requireNonNull(resource, "resource"));
    }

    /** Returns this pool's loans in the form of {@code long} values. */
    public Tickets<T> tickets() {
        return tickets;
    }

    /**
     * Sets resources aside for one thread. It waits for all of them within {@code acquireTimeout}, or throws as {@link
     * #acquire(Duration)} does and keeps none.
     *
     * @throws IllegalArgumentException unless the size is from 1 to {@code maxSize}
     */
    public Lane<T> reserve(int size) throws InterruptedException {
        int maxSize = config.maxSize();
        if (size < 1 || size > maxSize) {
            throw new IllegalArgumentException(
                    "A lane's size must be from 1 to maxSize (" + maxSize + "), but is " + size);
        }
        return new Lane<>(LaneDesk.reserve(engine, size));
    }

    /** Returns the present settings, with any change of size. */
    public PoolConfig config() {
        return config;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public PoolStats stats() {
        return new PoolStats(name, engine.census());
    }

    @Override
    public List<Loan> loans() {
        return Loan.oldestFirst(engine.holdings().stream());
    }

    @Override
    public synchronized void resize(int minIdle, int maxSize) {
        config = config.resized(minIdle, maxSize);
        engine.resize(minIdle, maxSize);
    }

    @Override
    public void refresh() {
        engine.refresh();
    }

    @Override
    public void suspend() {
        engine.suspend();
    }

    @Override
    public void resume() {
        engine.resume();
    }

    @Override
    public CompletableFuture<Void> shutdown() {
        engine.shutdown.begin();
        return engine.shutdown.whenDone();
    }

    @Override
    public void close() {
        engine.shutdown.begin();
        engine.shutdown.awaitIdle();
    }

    @Override
    public void close(Duration grace) {
        long nanos = Durations.timeout(grace);
        engine.shutdown.begin();
        engine.shutdown.awaitLoans(nanos);
        engine.shutdown.reclaimLoans();
        engine.shutdown.awaitIdle();
    }

    @Override
    public String toString() {
        return "Pool " + name;
    }
}
