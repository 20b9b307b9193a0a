package io.millpond.examples;

import static io.millpond.network.ConnectionAudit.audit;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.PoolConfig;
import io.millpond.socket.KeyedSocketPool;
import io.millpond.socket.LineServer;
import io.millpond.socket.PooledSocket;
import io.millpond.socket.SocketPool;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The examples in docs/sockets.md. */
class SocketExampleTest {
    @AutoClose
    private final LineServer server = new LineServer();

    private final String host = "127.0.0.1";
    private final int port = server.port();

    SocketExampleTest() throws IOException {}

    static String ask(PooledSocket socket, String line) throws IOException {
        socket.out().write((line + "\n").getBytes(UTF_8));
        return new BufferedReader(new InputStreamReader(socket.in(), UTF_8)).readLine();
    }

    @Test
    void requestAndReply() throws Exception {
        PoolConfig config = PoolConfig.builder().name("quotes").maxSize(8).build();
        SocketPool pool = SocketPool.open(host, port, config);

        String reply = pool.use(socket -> ask(socket, "EURUSD"));

        assertThat(reply).isEqualTo("EURUSD");

        try (PooledSocket socket = pool.acquire()) {
            reply = ask(socket, "USDJPY");
            socket.done();
        }

        assertThat(reply).isEqualTo("USDJPY");
        assertThat(pool.stats().destroyed()).isZero();
        audit(pool, pool::acquire, socket -> ask(socket, "who"), server::open);
    }

    @Test
    void hooksAndFailOver() throws Exception {
        try (LineServer backup = new LineServer()) {
            int backupPort = backup.port();
            server.close();

            SocketPool pool = SocketPool.builder()
                    .address(host, port)
                    .address(host, backupPort)
                    .readTimeout(Duration.ofSeconds(5))
                    .handshake(socket -> ask(socket, "HELLO desk-7"))
                    .heartbeat(socket -> "PING".equals(ask(socket, "PING")))
                    .open(PoolConfig.defaults());

            assertThat(pool.use(PooledSocket::remoteAddress).getPort()).isEqualTo(backupPort);
            audit(pool, pool::acquire, socket -> ask(socket, "who"), backup::open);
        }
    }

    @Test
    void keyedByAddress() throws Exception {
        PoolConfig perAddress = PoolConfig.builder().maxSize(4).build();
        KeyedSocketPool venues = SocketPool.builder().openKeyed(perAddress, 100);

        String reply = venues.use(host, port, socket -> ask(socket, "GBPUSD"));

        assertThat(reply).isEqualTo("GBPUSD");
        assertThat(venues.stats(host, port).maxSize()).isEqualTo(4);
        venues.shutdown().get();
        assertThat(venues.stats().destroyed()).isEqualTo(venues.stats().created());
    }
}
