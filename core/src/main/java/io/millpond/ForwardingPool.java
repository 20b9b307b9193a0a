package io.millpond;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A base for a pool that is built on another, as the socket, Redis and JDBC pools are. */
public abstract class ForwardingPool implements ManagedPool {
    /** For subclasses. */
    protected ForwardingPool() {}

    /** Returns the pool that does the work. */
    protected abstract ManagedPool delegate();

    @Override
    public String name() {
        return delegate().name();
    }

    @Override
    public PoolStats stats() {
        return delegate().stats();
    }

    @Override
    public List<Loan> loans() {
        return delegate().loans();
    }

    @Override
    public void resize(int minIdle, int maxSize) {
        delegate().resize(minIdle, maxSize);
    }

    @Override
    public void refresh() {
        delegate().refresh();
    }

    @Override
    public void suspend() {
        delegate().suspend();
    }

    @Override
    public void resume() {
        delegate().resume();
    }

    @Override
    public CompletableFuture<Void> shutdown() {
        return delegate().shutdown();
    }

    @Override
    public void close() {
        delegate().close();
    }

    @Override
    public void close(Duration grace) {
        delegate().close(grace);
    }

    @Override
    public String toString() {
        return getClass().getSimpleName() + " " + name();
    }
}
