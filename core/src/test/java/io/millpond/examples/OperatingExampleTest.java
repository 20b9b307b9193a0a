package io.millpond.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millpond.Lease;
import io.millpond.Lifecycle;
import io.millpond.Pool;
import io.millpond.PoolConfig;
import io.millpond.socket.LineServer;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The examples in docs/operating.md. */
class OperatingExampleTest {
    @AutoClose
    private final LineServer server = new LineServer();

    @AutoClose
    private final LineServer standby = new LineServer();

    private volatile int port = server.port();

    OperatingExampleTest() throws Exception {}

    private Conn connect() throws IOException {
        return new Conn(port);
    }

    @Test
    void onlyAHarmlessFailureKeepsTheResource() throws Exception {
        Lifecycle<Conn> lifecycle = Lifecycle.of(this::connect)
                .validate(Conn::ping)
                .reset(Conn::clear)
                .keepOn(failure -> failure instanceof OrderRejectedException);

        try (Pool<Conn> pool = Pool.open(lifecycle, PoolConfig.fixed(1))) {
            Conn first = pool.use(conn -> conn);

            failWith(new OrderRejectedException(), pool);
            assertThat(pool.<Conn, IOException>use(conn -> conn)).isSameAs(first);

            failWith(new IOException("Broken pipe"), pool);
            assertThat(pool.<Conn, IOException>use(conn -> conn)).isNotSameAs(first);
            assertThat(first.isClosed()).isTrue();
        }
    }

    @Test
    void switchOver() throws Exception {
        try (Pool<Conn> pool = Pool.open(Lifecycle.of(this::connect));
                Lease<Conn> earlier = pool.acquire()) {
            pool.suspend();
            port = standby.port();
            pool.refresh();
            pool.resume();

            assertThat(pool.use(Conn::port)).isEqualTo(standby.port());
            assertThat(earlier.get().ping()).isTrue();
        }
    }

    private static void failWith(Exception failure, Pool<Conn> pool) {
        assertThatThrownBy(() -> pool.use(Duration.ofSeconds(30), conn -> {
                    throw failure;
                }))
                .isSameAs(failure);
    }

    private static final class OrderRejectedException extends Exception {
        private static final long serialVersionUID = 1L;
    }
}
