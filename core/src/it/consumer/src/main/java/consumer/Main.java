package consumer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millpond.PoolConfig;
import io.millpond.socket.SocketPool;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;

/** Sends lines to an echo server over one pooled socket, which is all that the server will serve. */
public final class Main {
    private static final int LINES = 100;

    private Main() {}

    public static void main(String[] args) throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 1, loopback)) {
            Thread echo = new Thread(() -> echo(server));
            echo.setDaemon(true);
            echo.start();

            PoolConfig config = PoolConfig.builder().maxSize(1).jmx(true).build();
            try (SocketPool pool = SocketPool.open(loopback.getHostAddress(), server.getLocalPort(), config)) {
                for (int line = 0; line < LINES; line++) {
                    exchange(pool, ("line " + line + "\n").getBytes(UTF_8));
                }
                Module module = Main.class.getModule();
                String where = module.isNamed() ? "in " + module : "on the class path";
                System.out.println("echoed " + pool.stats().acquired() + " lines " + where);
            }
        }
    }

    private static void exchange(SocketPool pool, byte[] request) throws IOException, InterruptedException {
        byte[] reply = pool.use(socket -> {
            socket.out().write(request);
            socket.out().flush();
            return socket.in().readNBytes(request.length);
        });
        if (!Arrays.equals(request, reply)) {
            throw new IllegalStateException("Wrong reply: " + new String(reply, UTF_8));
        }
    }

    private static void echo(ServerSocket server) {
        try (Socket socket = server.accept()) {
            socket.getInputStream().transferTo(socket.getOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
