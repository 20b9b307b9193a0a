package io.millpond.redis;

import io.millpond.PoolConfig;
import io.millpond.network.ConnectionAudit;
import io.millpond.testing.LogCapture;
import io.millpond.testing.RedisServer;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;

/** A pool on a real Redis, audited after each test. */
abstract class RedisFixture {
    static final int PATIENT_MILLIS = 30_000;

    final LogCapture log = LogCapture.ofEveryLevel();
    RedisPool pool;

    /** A connection outside the pool that may do anything. */
    abstract Jedis connectAsAdmin() throws Exception;

    /** Ends what the test started for itself. */
    void stopServers() {}

    @AfterEach
    void audit() throws Exception {
        try (log;
                RedisPool audited = pool) {
            if (audited != null) {
                try (Jedis admin = connectAsAdmin()) {
                    ConnectionAudit.audit(audited, audited::getResource, Jedis::clientId, () -> others(admin));
                }
            }
        } finally {
            stopServers();
        }
    }

    static int others(Jedis admin) {
        return (int) admin.clientList().lines().count() - 1;
    }

    static HostAndPort address(RedisServer server) {
        return new HostAndPort(server.host(), server.port());
    }

    static DefaultJedisClientConfig.Builder patient() {
        return DefaultJedisClientConfig.builder().serverDefaultProtocol().timeoutMillis(PATIENT_MILLIS);
    }

    static PoolConfig.Builder size(int connections) {
        return PoolConfig.builder().maxSize(connections).acquireTimeout(Duration.ofMillis(PATIENT_MILLIS));
    }

    long connectionId() {
        try (Jedis jedis = pool.getResource()) {
            return jedis.clientId();
        }
    }
}
