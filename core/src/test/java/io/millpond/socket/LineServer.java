package io.millpond.socket;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/**
 * A loopback server that echoes lines. It answers {@code who} with the connection's number, does not answer {@code
 * hold}, stops reading after {@code stall}, and says {@code one} and {@code two} in one write after {@code twice}.
 */
public final class LineServer implements AutoCloseable {
    private static final AtomicInteger NUMBERS = new AtomicInteger();

    private final ServerSocket listener;
    private final SSLContext tls;
    private final List<Peer> peers = new CopyOnWriteArrayList<>();
    private final AtomicInteger accepted = new AtomicInteger();
    private volatile PeerAction welcome = peer -> {};

    interface PeerAction {
        void run(Peer peer) throws IOException;
    }

    public LineServer() throws IOException {
        this(null, SocketFixture.loopback(), 0);
    }

    LineServer(SSLContext tls, InetAddress address, int port) throws IOException {
        this.tls = tls;
        this.listener = new ServerSocket(port, 200, address);
        daemon(this::acceptAll);
    }

    public int port() {
        return listener.getLocalPort();
    }

    public int open() {
        return peers.size();
    }

    int accepted() {
        return accepted.get();
    }

    List<Peer> peers() {
        return List.copyOf(peers);
    }

    Peer peer(String number) {
        return peers.stream()
                .filter(peer -> peer.number.equals(number))
                .findAny()
                .orElseThrow();
    }

    /** Sets what happens to each new connection before its first line is read. */
    void welcome(PeerAction action) {
        welcome = action;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Peer peer : peers) {
            peer.tcp.close();
        }
    }

    private void acceptAll() {
        try {
            while (true) {
                Peer peer = new Peer(listener.accept());
                peers.add(peer);
                accepted.incrementAndGet();
                daemon(peer::serve);
            }
        } catch (IOException e) {
            if (!listener.isClosed()) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static void daemon(Runnable task) {
        Thread thread = new Thread(task, "line-server");
        thread.setDaemon(true);
        thread.start();
    }

    /** The server's end of one connection. */
    final class Peer {
        final String number = Integer.toString(NUMBERS.incrementAndGet());
        private final Socket tcp;
        private final Socket socket;
        private volatile String lastLine = "";
        private volatile boolean silent;

        private Peer(Socket tcp) throws IOException {
            this.tcp = tcp;
            this.socket = tls == null ? tcp : tls.getSocketFactory().createSocket(tcp, null, true);
            tcp.setTcpNoDelay(true);
        }

        String lastLine() {
            return lastLine;
        }

        void say(String line) throws IOException {
            socket.getOutputStream().write((line + "\n").getBytes(ISO_8859_1));
        }

        /** Does something to a connection that the client may have closed already. */
        void ifStillOpen(PeerAction action) {
            try {
                action.run(this);
            } catch (IOException closed) {
                // Then there is nobody to do it to.
            }
        }

        /** An orderly end: under TLS the closing alert, then FIN. */
        void hangUp() throws IOException {
            socket.shutdownOutput();
        }

        /** FIN with no closing alert. */
        void cutOff() throws IOException {
            tcp.shutdownOutput();
        }

        void reset() throws IOException {
            tcp.setSoLinger(true, 0);
            drop();
        }

        void drop() throws IOException {
            tcp.close();
        }

        void fallSilent() {
            silent = true;
        }

        /** Under TLS 1.3, sends a key update that asks for one in return. */
        void rekey() throws IOException {
            ((SSLSocket) socket).startHandshake();
        }

        private void serve() {
            try (tcp) {
                if (socket instanceof SSLSocket secure) {
                    secure.startHandshake();
                }
                welcome.run(this);
                BufferedReader lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    lastLine = line;
                    answer(line);
                }
            } catch (IOException gone) {
                // Tests end connections in every way there is.
            } finally {
                peers.remove(this);
            }
        }

        private void answer(String line) throws IOException {
            if (line.equals("stall")) {
                while (!tcp.isClosed()) {
                    LockSupport.parkNanos(1_000_000);
                }
            } else if (!silent && !line.equals("hold")) {
                say(
                        switch (line) {
                            case "who" -> number;
                            case "twice" -> "one\ntwo";
                            default -> line;
                        });
            }
        }
    }
}
