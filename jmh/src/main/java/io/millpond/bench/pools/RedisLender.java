package io.millpond.bench.pools;

import io.millpond.redis.RedisPool;
import java.net.URI;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.commands.StringCommands;
import redis.clients.jedis.util.JedisURIHelper;

/** Ways to reach Redis through Jedis. The resource that they lend is a {@link StringCommands}. */
final class RedisLender implements Lender {
    private final StringCommands client;
    private final AutoCloseable closer;

    private RedisLender(StringCommands client, AutoCloseable closer) {
        this.client = client;
        this.closer = closer;
    }

    static Lender millpond(Spec spec) {
        RedisPool pool = RedisPool.open(
                URI.create(spec.server()), MillpondLeases.sized(spec).build());
        return new RedisLender(pool.client(), pool);
    }

    static Lender jedis(Spec spec) {
        RedisClient client = RedisClient.builder()
                .hostAndPort(address(spec))
                .clientConfig(config(spec))
                .poolConfig(CommonsLender.sized(spec))
                .build();
        client.getPool().addObjects(spec.initialSize());
        return new RedisLender(client, client);
    }

    static Lender handedOff(Spec spec) {
        List<Jedis> connections = Stream.generate(new PerRequest(spec)::connect)
                .limit(spec.size())
                .toList();
        return new BareHandOff(connections, false) {
            @Override
            public void close() {
                connections.forEach(Jedis::close);
            }
        };
    }

    private static HostAndPort address(Spec spec) {
        return JedisURIHelper.getHostAndPort(URI.create(spec.server()));
    }

    /** Sends nothing on connecting, which is the best case for a connection per request. */
    @SuppressWarnings("deprecation") // ssl(true) takes the JVM's default context, as RedisPool does from a URI
    private static JedisClientConfig config(Spec spec) {
        return DefaultJedisClientConfig.builder()
                .ssl(JedisURIHelper.isRedisSSLScheme(URI.create(spec.server())))
                .serverDefaultProtocol()
                .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
                .timeoutMillis((int) ObjectLender.PATIENCE.toMillis())
                .build();
    }

    @Override
    public <C> void use(Work<C> work, C context) throws Exception {
        work.run(context, client);
    }

    @Override
    public void close() throws Exception {
        closer.close();
    }

    /** Connects for every request. */
    static class PerRequest implements Lender {
        private final HostAndPort address;
        private final JedisClientConfig config;

        PerRequest(Spec spec) {
            address = address(spec);
            config = config(spec);
        }

        final Jedis connect() {
            return new Jedis(address, config);
        }

        @Override
        public <C> void use(Work<C> work, C context) throws Exception {
            try (Jedis jedis = connect()) {
                work.run(context, jedis);
            }
        }
    }

    /** Keeps a connection for every thread. */
    static final class PerThread extends PerRequest {
        private final Queue<Jedis> connections = new ConcurrentLinkedQueue<>();

        PerThread(Spec spec) {
            super(spec);
        }

        @Override
        public Lender forThisThread() {
            Jedis jedis = connect();
            connections.add(jedis);
            jedis.ping(); // finishes the TLS handshake before the clock starts
            return new RedisLender(jedis, jedis);
        }

        @Override
        public void close() {
            connections.forEach(Jedis::close);
        }
    }
}
