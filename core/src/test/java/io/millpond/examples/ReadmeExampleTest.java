package io.millpond.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.Lease;
import io.millpond.Lifecycle;
import io.millpond.Pool;
import io.millpond.PoolConfig;
import io.millpond.socket.LineServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The first example in README.md. */
class ReadmeExampleTest {
    @AutoClose
    private final LineServer server = new LineServer();

    ReadmeExampleTest() throws Exception {}

    @Test
    void lendsARealConnectionAndTakesItBackClean() throws Exception {
        Conn.defaultPort = server.port();
        String order = "BUY 100 ACME";

        Pool<Conn> pool = Pool.open(
                Lifecycle.of(Conn::open).validate(Conn::ping).reset(Conn::clear),
                PoolConfig.builder().name("orders").maxSize(16).build());

        try (Lease<Conn> lease = pool.acquire()) {
            lease.get().send(order);
        }

        try (pool;
                Lease<Conn> next = pool.acquire()) {
            next.get().send("SELL 100 ACME");
            assertThat(next.get().replies).containsExactly("SELL 100 ACME");
        }
        assertThat(pool.stats().acquired()).isEqualTo(2);
        assertThat(pool.stats().destroyed()).isPositive().isEqualTo(pool.stats().created());
    }
}
