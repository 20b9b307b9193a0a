package io.millpond.redis;

import io.millpond.ForwardingPool;
import io.millpond.ManagedPool;
import io.millpond.Pool;
import io.millpond.PoolConfig;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.DefaultJedisSocketFactory;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.authentication.AuthXManager;

/**
 * A pool of connections to one Redis server, behind the Jedis API.
 *
 * <p>Each borrower gets a logged-in connection on the configured database, with no transaction, watch, subscription or
 * unread reply. The pool follows the commands sent, so a loan that changed nothing costs no extra round trip. Idle
 * connections are checked with {@code PING}.
 *
 * <p>When no connection can be had, calls throw a {@link io.millpond.PoolException} as {@link Pool#acquire()} does. An
 * interrupted wait throws one too, and leaves the interrupt set.
 */
@SuppressWarnings("exports") // a transitive requirement would force Jedis on every user
public final class RedisPool extends ForwardingPool {
    private final Pool<RedisConnection> pool;
    private final RedisLender lender;
    private final RedisClient client;
    private final int database;
    private final @Nullable AuthXManager tokens;

    private RedisPool(HostAndPort address, JedisClientConfig jedis, PoolConfig config) {
        // Negotiation is left out: the client must know how to read replies before any connection exists.
        JedisClientConfig login = DefaultJedisClientConfig.builder()
                .from(jedis)
                .autoNegotiateProtocol(false)
                .build();
        DefaultJedisSocketFactory sockets = new DefaultJedisSocketFactory(address, login);
        this.tokens = login.getAuthXManager();
        this.pool = openPool(new RedisConnector(sockets, login), config, tokens);
        this.lender = new RedisLender(pool, sockets);
        this.database = login.getDatabase();
        this.client = RedisClient.builder()
                .hostAndPort(address)
                .clientConfig(DefaultJedisClientConfig.builder()
                        .from(login)
                        .protocol(Objects.requireNonNullElse(login.getRedisProtocol(), RedisProtocol.RESP2))
                        .build())
                .connectionProvider(lender)
                .commandExecutor(lender)
                .build();
    }

    /**
     * Opens a pool from a URI of the form that {@link RedisUri} gives, with Jedis's timeouts of 2 s to connect and read.
     *
     * @throws IllegalArgumentException if the URI is not of that form
     * @throws io.millpond.PoolUnavailableException if {@code initialSize} is above zero and no connection can be made
     */
    public static RedisPool open(URI uri, PoolConfig config) {
        return open(uri.toString(), config);
    }

    /** As {@link #open(URI, PoolConfig)}. Prefer it for text, since {@link URI#create} quotes what it cannot parse. */
    public static RedisPool open(String uri, PoolConfig config) {
        RedisUri parsed = RedisUri.parse(uri);
        return open(parsed.address(), parsed.clientConfig().build(), config);
    }

    /**
     * Opens a pool from Jedis's own settings. Their credentials provider is asked once for each new connection. The
     * protocol is RESP2 unless they name RESP3.
     *
     * @throws IllegalArgumentException if the database or a timeout is negative
     * @throws io.millpond.PoolUnavailableException if {@code initialSize} is above zero and no connection can be made
     */
    public static RedisPool open(HostAndPort address, JedisClientConfig jedis, PoolConfig config) {
        requireNotNegative("database", jedis.getDatabase());
        requireNotNegative("connectionTimeoutMillis", jedis.getConnectionTimeoutMillis());
        requireNotNegative("socketTimeoutMillis", jedis.getSocketTimeoutMillis());
        requireNotNegative("blockingSocketTimeoutMillis", jedis.getBlockingSocketTimeoutMillis());
        return new RedisPool(Objects.requireNonNull(address, "address"), jedis, config);
    }

    /**
     * Returns the pool's thread-safe client. It borrows a connection for each command, and holds one for the life of a
     * pipeline, transaction or subscription. Closing it does nothing: close the pool. Its {@code getPool()} works only
     * with Jedis's own pool, so use {@link #stats()}.
     */
    public RedisClient client() {
        return client;
    }

    /**
     * Borrows a connection, waiting up to {@code acquireTimeout}. Closing the {@code Jedis} ends the loan. After that it,
     * and any pipeline or transaction made from it, throws {@link IllegalStateException} and sends nothing.
     */
    public Jedis getResource() {
        return new PooledJedis(lender.getConnection(), database);
    }

    @Override
    public CompletableFuture<Void> shutdown() {
        stop(tokens);
        return super.shutdown();
    }

    @Override
    public void close() {
        stop(tokens);
        super.close();
    }

    @Override
    public void close(Duration grace) {
        super.close(grace);
        stop(tokens);
    }

    @Override
    protected ManagedPool delegate() {
        return pool;
    }

    /** A token manager runs for as long as the pool does, and each new token replaces the connections. */
    @SuppressWarnings({"rawtypes", "unchecked"}) // the token's type is in a module that this one does not read
    private static Pool<RedisConnection> openPool(
            RedisConnector connector, PoolConfig config, @Nullable AuthXManager tokens) {
        if (tokens == null) {
            return Pool.open(connector.lifecycle(), config);
        }
        try {
            tokens.start();
            Pool<RedisConnection> pool = Pool.open(connector.lifecycle(), config);
            Consumer onRenewal = token -> pool.refresh();
            tokens.addPostAuthenticationHook(onRenewal);
            return pool;
        } catch (RuntimeException failure) {
            tokens.stop();
            throw failure;
        }
    }

    private static void stop(@Nullable AuthXManager tokens) {
        if (tokens != null) {
            tokens.stop();
        }
    }

    private static void requireNotNegative(String setting, int value) {
        if (value < 0) {
            throw new IllegalArgumentException(setting + " must not be negative, but is " + value);
        }
    }
}
