package io.millpond.stress.demo;

import io.millpond.ManagedPool;
import io.millpond.PoolConfig;
import io.millpond.redis.RedisPool;
import io.millpond.redis.RedisUri;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;

/** {@link RedisPool} on the user's server. It sends only {@code ECHO}. */
final class RedisBackend implements Backend {
    private final RedisUri uri;
    private final JedisClientConfig settings;
    private final RedisPool pool;

    RedisBackend(RedisUri uri, PoolConfig config) {
        this.uri = uri;
        this.settings = uri.clientConfig().build();
        this.pool = RedisPool.open(uri.address(), settings, config);
    }

    @Override
    public String description() {
        return uri.toString();
    }

    @Override
    public ManagedPool pool() {
        return pool;
    }

    @Override
    public long echoPooled(long number) {
        return Long.parseLong(pool.client().echo(Long.toString(number)));
    }

    @Override
    public long echoOnNewConnection(long number) {
        try (Jedis jedis = new Jedis(uri.address(), settings)) {
            return Long.parseLong(jedis.echo(Long.toString(number)));
        }
    }
}
