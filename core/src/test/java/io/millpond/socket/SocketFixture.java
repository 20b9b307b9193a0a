package io.millpond.socket;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.millpond.PoolConfig;
import io.millpond.network.Certificate;
import io.millpond.network.ConnectionAudit;
import io.millpond.testing.LogCapture;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A server, and pools on it that are audited after each test. */
abstract class SocketFixture {
    static final Duration PATIENT = Duration.ofSeconds(30);
    static final Duration BRIEF = Duration.ofMillis(50);

    enum Wire {
        PLAIN(null),
        TLS_1_2("TLSv1.2"),
        TLS_1_3("TLSv1.3");

        final String protocol;

        Wire(String protocol) {
            this.protocol = protocol;
        }
    }

    final LogCapture log = LogCapture.ofEveryLevel();
    private final List<LineServer> servers = new ArrayList<>();
    LineServer server;
    SocketPool pool;

    abstract Wire wire();

    @BeforeEach
    void startServer() throws Exception {
        server = newServer(loopback(), 0);
    }

    @AfterEach
    void audit() throws Exception {
        try (log;
                SocketPool audited = pool) {
            if (audited != null) {
                ConnectionAudit.audit(audited, audited::acquire, socket -> ask(socket, "who"), this::openOnServers);
            }
            ConnectionAudit.await("nothing is left open", () -> openOnServers() == 0);
        } finally {
            for (LineServer started : servers) {
                started.close();
            }
        }
    }

    LineServer newServer(InetAddress address, int port) throws Exception {
        LineServer started = new LineServer(tls(), address, port);
        servers.add(started);
        return started;
    }

    /** A builder with no address, on which every name resolves to loopback. */
    SocketPool.Builder bare() throws Exception {
        SocketPool.Builder builder = SocketPool.builder()
                .connectTimeout(PATIENT)
                .readTimeout(PATIENT)
                .resolver(host -> List.of(loopback()));
        SSLContext tls = tls();
        return tls == null ? builder : builder.tls(tls, chosen -> chosen.setProtocols(new String[] {wire().protocol}));
    }

    SocketPool.Builder builder() throws Exception {
        return bare().address(Certificate.HOST, server.port());
    }

    static PoolConfig.Builder size(int connections) {
        return PoolConfig.builder().maxSize(connections).acquireTimeout(PATIENT);
    }

    void open(int connections) throws Exception {
        pool = builder().open(size(connections).build());
    }

    String ask(String line) throws Exception {
        return pool.use(socket -> ask(socket, line));
    }

    static String ask(PooledSocket socket, String line) throws IOException {
        send(socket, line);
        return readLine(socket);
    }

    static void send(PooledSocket socket, String line) throws IOException {
        socket.out().write((line + "\n").getBytes(ISO_8859_1));
    }

    static String readLine(PooledSocket socket) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = socket.in().read(); next != '\n'; next = socket.in().read()) {
            if (next < 0) {
                throw new EOFException();
            }
            line.write(next);
        }
        return line.toString(ISO_8859_1);
    }

    static InetAddress loopback() throws IOException {
        return InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    }

    private SSLContext tls() throws Exception {
        return wire() == Wire.PLAIN ? null : Certificate.context();
    }

    private int openOnServers() {
        return servers.stream().mapToInt(LineServer::open).sum();
    }
}
