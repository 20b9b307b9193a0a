package io.millpond.stress.demo;

import io.millpond.ManagedPool;
import io.millpond.PoolConfig;
import io.millpond.socket.SocketPool;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;

/** {@link SocketPool} on an echo server inside this process. */
final class SocketBackend implements Backend {
    private static final int TIMEOUT_MILLIS = 10_000;

    private final EchoServer server = new EchoServer();
    private final InetSocketAddress address = server.address();
    private final SocketPool pool;

    SocketBackend(PoolConfig config) throws IOException {
        try {
            pool = SocketPool.open(address.getAddress().getHostAddress(), address.getPort(), config);
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    @Override
    public String description() {
        return "a TCP echo server in this process";
    }

    @Override
    public ManagedPool pool() {
        return pool;
    }

    @Override
    public long echoPooled(long number) throws Exception {
        return pool.use(socket -> echo(number, socket.in(), socket.out()));
    }

    @Override
    public long echoOnNewConnection(long number) throws IOException {
        try (Socket socket = new Socket()) {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(TIMEOUT_MILLIS);
            socket.setSoLinger(true, 0); // closing with a reset frees the port at once
            socket.connect(address, TIMEOUT_MILLIS);
            return echo(number, socket.getInputStream(), socket.getOutputStream());
        }
    }

    @Override
    public void close() throws IOException {
        try (server) {
            pool.close();
        }
    }

    private static long echo(long number, InputStream in, OutputStream out) throws IOException {
        out.write(ByteBuffer.allocate(Long.BYTES).putLong(number).array());
        return new DataInputStream(in).readLong();
    }
}
