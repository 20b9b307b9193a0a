package io.millpond.jdbc;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.millpond.ForwardingPool;
import io.millpond.Lease;
import io.millpond.Loan;
import io.millpond.ManagedPool;
import io.millpond.Pool;
import io.millpond.PoolClosedException;
import io.millpond.PoolConfig;
import io.millpond.PoolException;
import io.millpond.PoolStats;
import io.millpond.PoolTimeoutException;
import io.millpond.PoolUnavailableException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A pool that opens when first needed. All who come meanwhile share the outcome, each within its own deadline, and after
 * a failure the next caller tries again. The monitor is never held while connecting or waiting.
 */
final class LazyPool extends ForwardingPool {
    private static final AtomicInteger UNNAMED = new AtomicInteger();

    private final String fallbackName = "jdbc-" + UNNAMED.incrementAndGet();
    private final ConnectionSettings settings;
    private final CompletableFuture<Void> allGone = new CompletableFuture<>();
    private volatile PoolConfig config = PoolConfig.defaults();
    private volatile @Nullable Pool<Session> pool;

    /** Why the previous start failed, which may have been after all its callers had left. */
    private volatile @Nullable Throwable lastFailure;

    /** The start that is under way or has succeeded. Guarded by this. */
    private @Nullable CompletableFuture<Pool<Session>> start;

    /** Guarded by this. */
    private boolean closed;

    LazyPool(ConnectionSettings settings) {
        this.settings = settings;
    }

    PoolConfig config() {
        Pool<Session> open = pool;
        return open == null ? config : open.config();
    }

    void setConfig(PoolConfig config) {
        configure("poolConfig", () -> this.config = config);
    }

    /** Makes a change that an open pool would not pick up, or throws. */
    synchronized void configure(String setting, Runnable change) {
        if (start != null || closed) {
            throw new IllegalStateException(
                    setting + " cannot be changed: pool " + name() + (closed ? " is closed" : " has started"));
        }
        change.run();
    }

    Lease<Session> acquire() throws SQLException {
        Pool<Session> open = pool;
        try {
            return open == null ? acquireAfterStart() : open.acquire();
        } catch (PoolException e) {
            throw SqlFailures.from(e);
        } catch (InterruptedException e) {
            throw SqlFailures.from(e, name());
        }
    }

    /** Opens the pool on this thread, or waits for the start that is under way. Only {@code callTimeout} limits it. */
    Pool<Session> open() throws SQLException {
        try {
            return join(Runnable::run).get();
        } catch (ExecutionException e) {
            throw SqlFailures.fromStart(e, name());
        } catch (InterruptedException e) {
            throw SqlFailures.from(e, name());
        }
    }

    /** The same before and after the start, so that metrics can be bound early. */
    @Override
    public String name() {
        return config.name().orElse(fallbackName);
    }

    @Override
    public PoolStats stats() {
        Pool<Session> open = pool;
        return open == null ? PoolStats.empty(name(), config) : open.stats();
    }

    @Override
    public List<Loan> loans() {
        Pool<Session> open = pool;
        return open == null ? List.of() : open.loans();
    }

    @Override
    public void resize(int minIdle, int maxSize) {
        if (!resizeBeforeStart(minIdle, maxSize)) {
            super.resize(minIdle, maxSize);
        }
    }

    @Override
    public void refresh() {
        if (hasBegun()) {
            super.refresh();
        }
    }

    @Override
    public void resume() {
        if (hasBegun()) {
            super.resume();
        }
    }

    /** Fails the callers of a start that is under way. That start then shuts down whatever it has opened. */
    @Override
    public CompletableFuture<Void> shutdown() {
        CompletableFuture<Pool<Session>> current;
        Pool<Session> open;
        synchronized (this) {
            closed = true;
            current = start;
            open = pool;
        }
        if (open != null) {
            return open.shutdown();
        }
        if (current == null) {
            allGone.complete(null);
        } else {
            current.completeExceptionally(closedException());
        }
        return allGone.copy();
    }

    @Override
    public void close() {
        closeWith(Pool::close);
    }

    @Override
    public void close(Duration grace) {
        closeWith(open -> open.close(grace));
    }

    /** Starts the pool. */
    @Override
    protected ManagedPool delegate() {
        Pool<Session> open = pool;
        try {
            return open == null ? open() : open;
        } catch (SQLException e) {
            throw e.getCause() instanceof PoolException cause ? cause : new PoolUnavailableException(e.toString(), e);
        }
    }

    private synchronized boolean hasBegun() {
        return start != null;
    }

    private synchronized boolean resizeBeforeStart(int minIdle, int maxSize) {
        if (start == null) {
            config = config.toBuilder()
                    .minIdle(minIdle)
                    .maxSize(maxSize)
                    .initialSize(Math.min(config.initialSize(), minIdle))
                    .build();
        }
        return start == null;
    }

    /** A pool that is still opening has no loans, and its connects may hang, so it is not waited for. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void closeWith(Consumer<Pool<Session>> close) {
        Pool<Session> open = pool;
        if (open != null) {
            close.accept(open);
        }
        shutdown();
    }

    /** The wait for the start counts against the deadline, and the start outlives a caller that gives up. */
    private Lease<Session> acquireAfterStart() throws SQLException, InterruptedException {
        long arrivedAt = System.nanoTime();
        Duration timeout = config.acquireTimeout();
        Pool<Session> open;
        try {
            open = join(this::runOnOwnThread).get(NANOSECONDS.convert(timeout), NANOSECONDS);
        } catch (ExecutionException e) {
            throw SqlFailures.fromStart(e, name());
        } catch (TimeoutException e) {
            throw new PoolTimeoutException(
                    "Pool " + name() + " was still making its first connections after " + timeout.toMillis()
                            + " ms. Call start() beforehand to wait for them",
                    lastFailure);
        }
        Duration left = timeout.minusNanos(System.nanoTime() - arrivedAt);
        return open.acquire(left.isNegative() ? Duration.ZERO : left);
    }

    /** Not a worker: the start waits for workers, and the user's executor may have only one. */
    private void runOnOwnThread(Runnable opening) {
        Thread thread = new Thread(null, opening, "millpond-start-" + name(), 0, false);
        thread.setDaemon(true);
        thread.start();
    }

    /** Returns the outcome of the present start, after beginning one if there is none. */
    private CompletableFuture<Pool<Session>> join(Executor opener) {
        CompletableFuture<Pool<Session>> outcome = new CompletableFuture<>();
        synchronized (this) {
            if (closed) {
                return CompletableFuture.failedFuture(closedException());
            }
            if (start != null) {
                return start;
            }
            start = outcome;
        }
        try {
            opener.execute(() -> openFor(outcome));
        } catch (Throwable noThread) {
            failed(outcome, noThread);
        }
        return outcome;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // a shutdown never fails
    private void openFor(CompletableFuture<Pool<Session>> outcome) {
        Pool<Session> open;
        try {
            open = Pool.open(
                    new Sessions(name(), settings).lifecycle(),
                    config.toBuilder().name(name()).build());
        } catch (Throwable failure) {
            failed(outcome, failure);
            return;
        }
        if (publish(open)) {
            outcome.complete(open);
        } else {
            open.shutdown().thenRun(() -> allGone.complete(null));
        }
    }

    private synchronized boolean publish(Pool<Session> open) {
        if (!closed) {
            pool = open;
        }
        return !closed;
    }

    private void failed(CompletableFuture<Pool<Session>> outcome, Throwable failure) {
        lastFailure = failure instanceof PoolException ? failure.getCause() : failure;
        boolean wasClosed;
        synchronized (this) {
            start = null;
            wasClosed = closed;
        }
        outcome.completeExceptionally(failure);
        if (wasClosed) {
            allGone.complete(null);
        }
    }

    private PoolClosedException closedException() {
        return new PoolClosedException("Pool " + name() + " is closed");
    }
}
