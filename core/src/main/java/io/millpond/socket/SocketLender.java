package io.millpond.socket;

import io.millpond.Lease;
import io.millpond.Pool;
import io.millpond.PoolConfig;
import java.time.Duration;
import java.util.function.Supplier;
import org.agrona.concurrent.NanoClock;
import org.jspecify.annotations.Nullable;

/** Turns leases into sockets for the plain and the keyed pool, and replaces those that the peer has spoiled. */
final class SocketLender {
    /** A pool's waiting acquire. */
    interface Source {
        Lease<Connection> acquire(Duration timeout) throws InterruptedException;
    }

    private final long readTimeout;
    private final Duration acquireTimeout;
    private final NanoClock clock;
    private final DoneReminder reminder;

    SocketLender(String poolName, PoolConfig config, SocketSettings settings) {
        this.readTimeout = settings.readTimeout();
        this.acquireTimeout = config.acquireTimeout();
        this.clock = config.clock();
        this.reminder = new DoneReminder(poolName);
    }

    Duration acquireTimeout() {
        return acquireTimeout;
    }

    PooledSocket acquire(Source source, Duration timeout) throws InterruptedException {
        long start = clock.nanoTime();
        PooledSocket socket = lendIfQuiet(source.acquire(timeout));
        while (socket == null) {
            Duration remaining = timeout.minusNanos(Math.max(0, clock.nanoTime() - start));
            socket = lendIfQuiet(source.acquire(remaining.isNegative() ? Duration.ZERO : remaining));
        }
        return socket;
    }

    @Nullable
    PooledSocket tryAcquire(Supplier<@Nullable Lease<Connection>> source) {
        for (Lease<Connection> lease = source.get(); lease != null; lease = source.get()) {
            PooledSocket socket = lendIfQuiet(lease);
            if (socket != null) {
                return socket;
            }
        }
        return null;
    }

    static <R extends @Nullable Object, X extends Exception> R use(
            PooledSocket socket, Pool.Work<PooledSocket, R, X> work) throws X {
        try {
            R result = work.apply(socket);
            socket.done();
            return result;
        } catch (Throwable failure) {
            socket.spoil();
            throw failure;
        } finally {
            socket.close();
        }
    }

    private @Nullable PooledSocket lendIfQuiet(Lease<Connection> lease) {
        PooledSocket socket = null;
        try {
            Connection connection = lease.get();
            if (connection.isQuiet()) {
                socket = new PooledSocket(connection, readTimeout, lease, reminder);
            }
            return socket;
        } finally {
            if (socket == null) {
                lease.invalidate();
            }
        }
    }
}
