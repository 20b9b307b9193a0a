package io.millpond.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/** Stands for a user's own connection type: lines over a loopback socket, to a server that echoes them. */
final class Conn implements AutoCloseable {
    /** Where {@link #open} connects. */
    static volatile int defaultPort;

    /** What this loan has been told. */
    final List<String> replies = new ArrayList<>();

    private final Socket socket;
    private final BufferedReader in;

    Conn(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    }

    static Conn open() throws IOException {
        return new Conn(defaultPort);
    }

    String send(String line) throws IOException {
        String reply = exchange(line);
        replies.add(reply);
        return reply;
    }

    boolean ping() throws IOException {
        return "PING".equals(exchange("PING"));
    }

    void clear() {
        replies.clear();
    }

    int port() {
        return socket.getPort();
    }

    boolean isClosed() {
        return socket.isClosed();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private String exchange(String line) throws IOException {
        socket.getOutputStream().write((line + "\n").getBytes(UTF_8));
        return in.readLine();
    }
}
