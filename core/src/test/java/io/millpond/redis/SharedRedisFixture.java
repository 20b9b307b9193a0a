package io.millpond.redis;

import io.millpond.PoolConfig;
import io.millpond.testing.RedisServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.RedisProtocol;

/** One server for a whole class, and pools that log in to it as an ACL user, on a database other than 0. */
abstract class SharedRedisFixture extends RedisFixture {
    static final int DATABASE = 3;
    static RedisServer server;

    @Parameter
    RedisProtocol protocol;

    @BeforeAll
    static void startServer() {
        server = RedisServer.start("--requirepass", "admin-password");
    }

    @AfterAll
    static void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    @BeforeEach
    void emptyServer() {
        try (Jedis admin = connectAsAdmin()) {
            admin.flushAll();
            admin.aclSetUser("app", "reset", "on", ">app-password", "~*", "&*", "+@all");
        }
    }

    @Override
    Jedis connectAsAdmin() {
        return new Jedis(
                address(server),
                patient().password("admin-password").database(DATABASE).build());
    }

    DefaultJedisClientConfig.Builder login() {
        return patient()
                .protocol(protocol)
                .user("app")
                .password("app-password")
                .clientName("orders")
                .database(DATABASE);
    }

    void open(int connections) {
        pool = RedisPool.open(
                address(server),
                login().build(),
                size(connections)
                        .validateAfterIdle(PoolConfig.NEVER)
                        .keepalive(PoolConfig.NEVER)
                        .build());
    }
}
