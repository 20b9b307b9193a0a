package io.millpond.stress.demo;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A TCP server on a free loopback port that sends back whatever it gets. */
final class EchoServer implements Closeable {
    private static final int BACKLOG = 1024;

    private final ServerSocket listener = new ServerSocket(0, BACKLOG, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "echo-server");
        thread.setDaemon(true);
        return thread;
    });

    EchoServer() throws IOException {
        threads.execute(this::acceptAll);
    }

    InetSocketAddress address() {
        return new InetSocketAddress(listener.getInetAddress(), listener.getLocalPort());
    }

    /** Stops accepting. Each connection ends when its client leaves. */
    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void acceptAll() {
        try (listener) {
            while (true) {
                Socket client = listener.accept();
                threads.execute(() -> echo(client));
            }
        } catch (IOException closed) {
            threads.shutdown();
        }
    }

    private static void echo(Socket client) {
        try (client) {
            client.setTcpNoDelay(true);
            client.getInputStream().transferTo(client.getOutputStream());
        } catch (IOException reset) {
            // That is how a client without a pool leaves.
        }
    }
}
