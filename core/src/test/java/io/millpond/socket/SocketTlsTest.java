package io.millpond.socket;

import static io.millpond.network.ConnectionAudit.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millpond.PoolUnavailableException;
import io.millpond.network.Certificate;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.util.concurrent.CountDownLatch;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;

class SocketTlsTest extends SocketFixture {
    @Override
    Wire wire() {
        return Wire.TLS_1_3;
    }

    @Test
    void sessionTicketsAndKeyUpdatesAreNotStrayBytes() throws Exception {
        CountDownLatch ticketSent = new CountDownLatch(1);
        server.welcome(peer -> ticketSent.countDown());
        open(1);
        ticketSent.await();
        LineServer.Peer peer = server.peers().get(0);
        assertThat(ask("who")).isEqualTo(peer.number);
        for (int update = 0; update < 3; update++) {
            peer.rekey();
            assertThat(ask("who")).isEqualTo(peer.number);
        }
        assertThat(server.accepted()).isEqualTo(1);
    }

    @Test
    void aCertificateForAnotherHostIsRefused() throws Exception {
        assertRefused(bare().address("other.test", server.port()), "other.test");
    }

    @Test
    void anUntrustedCertificateIsRefused() throws Exception {
        assertRefused(builder().tls(), "PKIX");
    }

    @Test
    void aPeerThatNeverAnswersTheHandshakeTimesOut() throws Exception {
        try (ServerSocket mute = new ServerSocket(0, 10, loopback())) {
            SocketPool.Builder builder = bare().connectTimeout(BRIEF).address(Certificate.HOST, mute.getLocalPort());
            assertThatThrownBy(() -> builder.open(size(1).build()))
                    .hasRootCauseInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void aPeerThatSpeaksNoTlsFailsTheConnect() throws Exception {
        try (LineServer plain = new LineServer()) {
            plain.welcome(peer -> peer.say("220 plain text here"));
            SocketPool.Builder builder = bare().address(Certificate.HOST, plain.port());
            assertThatThrownBy(() -> builder.open(size(1).build())).hasStackTraceContaining("SSLException");
            await("the connection is closed", () -> plain.open() == 0);
        }
    }

    private static void assertRefused(SocketPool.Builder builder, String reason) {
        assertThatThrownBy(() -> builder.open(size(1).build()))
                .isInstanceOf(PoolUnavailableException.class)
                .cause()
                .hasMessageContaining(reason)
                .hasCauseInstanceOf(SSLHandshakeException.class);
    }
}
