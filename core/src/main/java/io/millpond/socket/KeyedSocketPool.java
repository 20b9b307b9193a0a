package io.millpond.socket;

import io.millpond.ForwardingPool;
import io.millpond.KeyedPool;
import io.millpond.ManagedPool;
import io.millpond.Pool;
import io.millpond.PoolConfig;
import io.millpond.PoolStats;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link SocketPool} for each address that callers ask for, under one total limit. Addresses start, expire and share
 * capacity as the keys of a {@link KeyedPool} do. Open one with {@link SocketPool.Builder#openKeyed}.
 */
public final class KeyedSocketPool extends ForwardingPool {
    private final KeyedPool<Endpoint, Connection> pools;
    private final SocketLender lender;

    KeyedSocketPool(SocketSettings settings, PoolConfig perAddress, int maxTotal) {
        this.pools = KeyedPool.open(
                endpoint -> new Connector(List.of(endpoint.checked()), settings, perAddress.clock()).lifecycle(),
                perAddress,
                maxTotal);
        this.lender = new SocketLender(pools.name(), perAddress, settings);
    }

    /** Borrows a socket to the address, waiting up to the pool's {@code acquireTimeout}. */
    public PooledSocket acquire(String host, int port) throws InterruptedException {
        return acquire(host, port, lender.acquireTimeout());
    }

    /** Borrows a socket to the address. The timeout includes the time taken to replace dead connections. */
    public PooledSocket acquire(String host, int port, Duration timeout) throws InterruptedException {
        Endpoint endpoint = new Endpoint(host, port);
        return lender.acquire(remaining -> pools.acquire(endpoint, remaining), timeout);
    }

    /** Borrows a socket to the address without waiting. Returns null, and starts growth, when none is free. */
    public @Nullable PooledSocket tryAcquire(String host, int port) {
        Endpoint endpoint = new Endpoint(host, port);
        return lender.tryAcquire(() -> pools.tryAcquire(endpoint));
    }

    /** Runs one whole exchange. The socket is marked done if the work returns, and closed for good if it throws. */
    public <R extends @Nullable Object, X extends Exception> R use(
            String host, int port, Pool.Work<PooledSocket, R, X> work) throws X, InterruptedException {
        return SocketLender.use(acquire(host, port), work);
    }

    /** Returns the statistics of one address. */
    public PoolStats stats(String host, int port) {
        return pools.stats(new Endpoint(host, port));
    }

    /** Replaces the connections to one address. Loans finish first. */
    public void refresh(String host, int port) {
        pools.refresh(new Endpoint(host, port));
    }

    /** Closes the connections to one address and forgets it. Loans finish first. */
    public void remove(String host, int port) {
        pools.remove(new Endpoint(host, port));
    }

    @Override
    protected ManagedPool delegate() {
        return pools;
    }
}
