package io.millpond.examples;

import static io.millpond.network.ConnectionAudit.audit;
import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.PoolConfig;
import io.millpond.redis.RedisPool;
import io.millpond.redis.RedisUri;
import io.millpond.testing.RedisServer;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.DefaultRedisCredentials;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisCredentials;
import redis.clients.jedis.Transaction;

/** The examples in docs/redis.md. */
class RedisExampleTest {
    @AutoClose
    private final RedisServer server = RedisServer.start("--user", "app", "on", ">secret", "~*", "+@all");

    private final String uri = server.uri().toString();

    @Test
    void clientAndJedis() throws Exception {
        PoolConfig config = PoolConfig.builder().name("cache").maxSize(10).build();
        RedisPool pool = RedisPool.open(uri, config);

        RedisClient redis = pool.client();
        redis.set("stock", "5");

        try (Jedis jedis = pool.getResource()) {
            jedis.watch("stock");
            Transaction sale = jedis.multi();
            sale.decr("stock");
            sale.exec();
        }

        assertThat(redis.get("stock")).isEqualTo("4");
        auditOnServer(pool);
    }

    @Test
    void settingsBeyondTheUri() throws Exception {
        AtomicReference<RedisCredentials> vault = new AtomicReference<>(new DefaultRedisCredentials("app", "secret"));

        RedisUri parsed = RedisUri.parse(uri);
        JedisClientConfig settings = parsed.clientConfig()
                .socketTimeoutMillis(5000)
                .credentialsProvider(vault::get)
                .build();
        RedisPool pool = RedisPool.open(parsed.address(), settings, PoolConfig.defaults());

        try (Jedis jedis = pool.getResource()) {
            assertThat(jedis.aclWhoAmI()).isEqualTo("app");
        }
        auditOnServer(pool);
    }

    private void auditOnServer(RedisPool pool) throws Exception {
        try (Jedis admin = new Jedis(server.host(), server.port())) {
            audit(
                    pool,
                    pool::getResource,
                    Jedis::clientId,
                    () -> (int) admin.clientList().lines().count() - 1);
        }
    }
}
