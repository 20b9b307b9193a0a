package io.millpond.jdbc;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.millpond.Lease;
import io.millpond.Pool;
import io.millpond.PoolClosedException;
import io.millpond.PoolConfig;
import io.millpond.PoolException;
import io.millpond.PoolStats;
import io.millpond.PoolTimeoutException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A pool that the first caller opens. Those who come meanwhile share its outcome, within their own deadlines, and after
 * a failure the next caller tries again. The monitor is never held while connecting or waiting.
 */
final class LazyPool {
    private static final AtomicInteger UNNAMED = new AtomicInteger();

    private final String fallbackName = "jdbc-" + UNNAMED.incrementAndGet();
    private final ConnectionSettings settings;
    private volatile PoolConfig config = PoolConfig.defaults();
    private volatile @Nullable Pool<Session> pool;

    /** The start that is under way or has succeeded. Guarded by this. */
    private @Nullable CompletableFuture<Pool<Session>> start;

    /** Guarded by this. */
    private boolean closed;

    LazyPool(ConnectionSettings settings) {
        this.settings = settings;
    }

    @Nullable
    Pool<Session> ifOpen() {
        return pool;
    }

    synchronized boolean hasBegun() {
        return start != null;
    }

    /** The same before and after the start, so that metrics can be bound early. */
    String name() {
        return config.name().orElse(fallbackName);
    }

    PoolStats stats() {
        Pool<Session> open = pool;
        return open == null ? PoolStats.empty(name(), config) : open.stats();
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

    /** Returns false if it is too late, and the pool itself must be resized. */
    synchronized boolean resizeBeforeStart(int minIdle, int maxSize) {
        if (start == null) {
            config = config.toBuilder()
                    .minIdle(minIdle)
                    .maxSize(maxSize)
                    .initialSize(Math.min(config.initialSize(), minIdle))
                    .build();
        }
        return start == null;
    }

    Lease<Session> acquire() throws SQLException, InterruptedException {
        Pool<Session> open = pool;
        return open == null ? acquireAfterStart() : open.acquire();
    }

    /** The wait for another caller's start counts against the deadline. */
    private Lease<Session> acquireAfterStart() throws SQLException, InterruptedException {
        if (!hasBegun()) {
            return open().acquire();
        }
        long arrivedAt = System.nanoTime();
        Pool<Session> open = open();
        Duration left = config.acquireTimeout().minusNanos(System.nanoTime() - arrivedAt);
        return open.acquire(left.isNegative() ? Duration.ZERO : left);
    }

    Pool<Session> open() throws SQLException, InterruptedException {
        CompletableFuture<Pool<Session>> mine = new CompletableFuture<>();
        CompletableFuture<Pool<Session>> current;
        synchronized (this) {
            if (start == null && closed) {
                throw new PoolClosedException("Pool " + name() + " is closed");
            }
            if (start == null) {
                start = mine;
            }
            current = start;
        }
        return current == mine ? openNow(mine) : await(current);
    }

    /** Also reaches a pool that is still opening. */
    CompletableFuture<Void> shutdown() {
        CompletableFuture<Pool<Session>> current;
        synchronized (this) {
            closed = true;
            current = start;
        }
        return current == null
                ? CompletableFuture.completedFuture(null)
                : current.handle((open, failure) -> open)
                        .thenCompose(open -> open == null ? CompletableFuture.completedFuture(null) : open.shutdown());
    }

    /** Closes an open pool in the caller's way. One that is still opening has no loans, and is shut down. */
    @SuppressWarnings("FutureReturnValueIgnored") // as with the pool's own close, hung connects are not waited for
    void closeWith(Consumer<Pool<Session>> close) {
        Pool<Session> open = pool;
        if (open != null) {
            close.accept(open);
        }
        shutdown();
    }

    private PoolConfig namedConfig() {
        return config.toBuilder().name(name()).build();
    }

    private Pool<Session> openNow(CompletableFuture<Pool<Session>> outcome) throws SQLException {
        try {
            Pool<Session> open = Pool.open(new Sessions(name(), settings).lifecycle(), namedConfig());
            pool = open;
            outcome.complete(open);
            return open;
        } catch (Throwable failure) {
            synchronized (this) {
                start = null;
            }
            outcome.completeExceptionally(failure);
            throw failure;
        }
    }

    private Pool<Session> await(CompletableFuture<Pool<Session>> outcome) throws SQLException, InterruptedException {
        Duration timeout = config.acquireTimeout();
        try {
            return outcome.get(NANOSECONDS.convert(timeout), NANOSECONDS);
        } catch (TimeoutException e) {
            throw new PoolTimeoutException(
                    "Pool " + name() + " was still making its first connections after " + timeout.toMillis() + " ms");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof PoolException failure) {
                throw SqlFailures.from(failure);
            }
            throw new SQLException("Pool " + name() + " could not start", SqlFailures.CANNOT_CONNECT, e.getCause());
        }
    }
}
