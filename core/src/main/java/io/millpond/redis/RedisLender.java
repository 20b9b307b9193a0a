package io.millpond.redis;

import io.millpond.Lease;
import io.millpond.Pool;
import io.millpond.PoolException;
import java.util.Map;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.CommandObject;
import redis.clients.jedis.Connection;
import redis.clients.jedis.JedisSocketFactory;
import redis.clients.jedis.executors.CommandExecutor;
import redis.clients.jedis.providers.ConnectionProvider;

/** Lends the pool's connections to a {@code RedisClient}, through the two interfaces that it is built on. */
final class RedisLender implements ConnectionProvider, CommandExecutor {
    private final Pool<RedisConnection> pool;
    private final JedisSocketFactory sockets;

    RedisLender(Pool<RedisConnection> pool, JedisSocketFactory sockets) {
        this.pool = pool;
        this.sockets = sockets;
    }

    /** A single command needs no guard against stale use, because its connection never leaves this method. */
    @Override
    public <T> T executeCommand(CommandObject<T> command) {
        Lease<RedisConnection> lease = acquire();
        RedisConnection connection = lease.get();
        try {
            return connection.executeCommand(command);
        } finally {
            LoanedConnection.giveBack(lease, connection);
        }
    }

    @Override
    public LoanedConnection getConnection() {
        return new LoanedConnection(acquire(), sockets);
    }

    @Override
    public Connection getConnection(CommandArguments command) {
        return getConnection();
    }

    /** Iterators never close what they find here, so they get a stand-in that borrows for each batch. */
    @Override
    public Map<?, ?> getConnectionMap() {
        return Map.of(pool.name(), new Connection(sockets) {
            @Override
            public Object executeCommand(CommandArguments command) {
                try (Connection loan = getConnection()) {
                    return loan.executeCommand(command);
                }
            }
        });
    }

    @Override
    public Map<?, ?> getPrimaryNodesConnectionMap() {
        return getConnectionMap();
    }

    /** Closing the client leaves the pool to its owner. */
    @Override
    public void close() {}

    private Lease<RedisConnection> acquire() {
        try {
            return pool.acquire();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new PoolException("Interrupted while waiting for a connection from pool " + pool.name(), e);
        }
    }
}
