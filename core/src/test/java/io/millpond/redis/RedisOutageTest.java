package io.millpond.redis;

import static io.millpond.network.ConnectionAudit.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millpond.PoolConfig;
import io.millpond.PoolException;
import io.millpond.network.Load;
import io.millpond.testing.RedisServer;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.params.ClientKillParams;

class RedisOutageTest extends RedisFixture {
    private final RedisServer server = RedisServer.start("--requirepass", "password");

    @Override
    Jedis connectAsAdmin() {
        return new Jedis(address(server), patient().password("password").build());
    }

    @Override
    void stopServers() {
        server.close();
    }

    @Test
    void everyReplyMatchesItsRequestThroughAKillAFreezeAndARestart() throws Exception {
        RedisPool impatient = RedisPool.open(
                address(server),
                patient().password("password").database(2).timeoutMillis(250).build(),
                size(4).acquireTimeout(Duration.ofMillis(100))
                        .maxBackoff(Duration.ofMillis(100))
                        .build());
        try (impatient;
                Load load = new Load(12, RedisOutageTest::isOutage, request -> {
                    assertThat(impatient.client().echo(request)).isEqualTo(request);
                    try (Jedis jedis = impatient.getResource()) {
                        assertThat(jedis.clientInfo()).contains(" db=2 ");
                    }
                })) {
            load.awaitSuccesses(200);
            server.kill();
            load.awaitFailures(12);
            server.restart();
            load.awaitSuccesses(200);

            long created = impatient.stats().created();
            server.freeze();
            await("reads time out", () -> impatient.stats().destroyed() >= created);
            server.thaw(); // the late replies come now
            load.awaitSuccesses(200);
            load.close();
            await("every loan has ended", () -> impatient.stats().active() == 0);
            impatient.shutdown().get();
            assertThat(impatient.stats().destroyed())
                    .isEqualTo(impatient.stats().created());
        }
        open(size(4).build());
    }

    @Test
    void keepaliveRefillsAnIdlePoolAfterARestart() throws Exception {
        open(size(3).keepalive(Duration.ofMillis(50)).build());
        await("all are connected", () -> pool.stats().total() == 3);
        server.restart();
        try (Jedis admin = connectAsAdmin()) {
            await("all are replaced, unprompted", () -> others(admin) == 3);
        }
        assertThat(pool.client().ping()).isEqualTo("PONG");
    }

    @Test
    void aConnectionThatTheServerDroppedIsNeverOpenedAgain() throws Exception {
        open(size(1).build());
        try (Jedis admin = connectAsAdmin();
                Jedis jedis = pool.getResource()) {
            admin.clientKill(new ClientKillParams().id(Long.toString(jedis.clientId())));
            for (int attempt = 0; attempt < 3; attempt++) {
                assertThatThrownBy(jedis::ping).isInstanceOf(JedisConnectionException.class);
                jedis.connect();
            }
            assertThat(others(admin)).isZero();
        }
    }

    @Test
    void aLoanThatThePoolTookBackIsNeverOpenedAgain() throws Exception {
        open(size(1).build());
        Jedis jedis = pool.getResource();
        pool.close(Duration.ZERO);
        pool.shutdown().get();
        assertThatThrownBy(jedis::ping).isInstanceOf(JedisConnectionException.class);
        jedis.close();
        open(size(1).build());
    }

    @Test
    void aConnectionToADemotedPrimaryIsReplaced() throws Exception {
        open(size(1).build());
        long id = connectionId();
        try (RedisServer successor = RedisServer.start();
                Jedis admin = connectAsAdmin()) {
            admin.replicaof(successor.host(), successor.port());
            assertThatThrownBy(() -> pool.client().set("k", "v")).hasMessageStartingWith("READONLY");
            admin.replicaofNoOne();
        }
        assertThat(connectionId()).isNotEqualTo(id);
    }

    private void open(PoolConfig config) {
        pool = RedisPool.open(address(server), patient().password("password").build(), config);
    }

    private static boolean isOutage(Exception failure) {
        return failure instanceof JedisConnectionException || failure instanceof PoolException;
    }
}
