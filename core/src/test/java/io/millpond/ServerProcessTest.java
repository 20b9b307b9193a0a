package io.millpond;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.millpond.testing.RedisServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class ServerProcessTest {
    @Test
    void freezesThawsDiesRestartsAndLeavesNothing() throws IOException {
        RedisServer server = RedisServer.start();
        try (server) {
            server.freeze();
            assertThrows(SocketTimeoutException.class, () -> ping(server, 200));
            server.thaw();
            assertEquals("+PONG", ping(server, 30_000));
            server.kill();
            assertThrows(IOException.class, () -> ping(server, 30_000));
            server.restart();
            assertEquals("+PONG", ping(server, 30_000));
            server.freeze();
        }
        assertFalse(Files.exists(server.folder()));
    }

    @Test
    void aServerThatCannotStartShowsItsLog() {
        RedisServer.start().close();
        IllegalStateException failure =
                assertThrows(IllegalStateException.class, () -> RedisServer.start("--no-such-option", "1"));
        assertTrue(failure.getMessage().contains("no-such-option"), failure.getMessage());
    }

    private static String ping(RedisServer server, int timeoutMillis) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            socket.setSoTimeout(timeoutMillis);
            socket.getOutputStream().write("PING\r\n".getBytes(US_ASCII));
            return new String(socket.getInputStream().readNBytes(5), US_ASCII);
        }
    }
}
