package io.millpond.socket;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLException;

/** The pooled resource: a transport, and the bytes read from it that no borrower has taken yet. Times are in ns. */
final class Connection implements Closeable {
    private final Transport transport;
    private final InetSocketAddress address;
    private final Runnable onStillborn;
    private final ByteBuffer unread;

    /** Set once the peer has answered a read. */
    private boolean answered;

    /** {@code onStillborn} runs if the peer hangs up, or speaks unasked, before it has ever answered. */
    Connection(Transport transport, InetSocketAddress address, Runnable onStillborn) {
        this.transport = transport;
        this.address = address;
        this.onStillborn = onStillborn;
        this.unread = ByteBuffer.allocate(transport.readBufferSize()).flip();
    }

    InetSocketAddress address() {
        return address;
    }

    /** The bytes that have been read and not taken. The caller takes some by moving the position. */
    ByteBuffer unread() {
        return unread;
    }

    /** Waits until {@link #unread} holds a byte. Returns false at the end of the stream. */
    boolean fill(long timeout) throws IOException {
        try {
            int count = fillNow(timeout);
            if (count == 0) {
                long start = System.nanoTime();
                do {
                    transport.awaitInput(start, timeout);
                    count = fillNow(timeout);
                } while (count == 0);
            }
            if (count < 0) {
                foundUnfit();
                return false;
            }
            answered = true;
            return true;
        } catch (SocketException | SSLException refused) {
            foundUnfit();
            throw refused;
        }
    }

    /** Returns how many bytes {@link #unread} holds after taking in what has arrived, or -1 at the end of the stream. */
    int fillNow(long timeout) throws IOException {
        if (unread.hasRemaining()) {
            return unread.remaining();
        }
        try {
            return transport.readNow(unread.clear(), timeout);
        } finally {
            unread.flip();
        }
    }

    void write(ByteBuffer source, long timeout) throws IOException {
        transport.write(source, timeout);
    }

    /** Whether the peer has neither closed nor sent anything. One read, which does not wait. */
    boolean isQuiet() {
        boolean quiet;
        try {
            quiet = fillNow(0) == 0 && !transport.hasPartialInput();
        } catch (IOException reset) {
            quiet = false;
        }
        if (!quiet) {
            foundUnfit();
        }
        return quiet;
    }

    /** Throws, saying why, if the peer closes or sends anything within the given time. */
    void requireQuietFor(long time) throws IOException {
        boolean spoke;
        try {
            spoke = fill(time);
        } catch (SocketTimeoutException quiet) {
            return;
        }
        throw spoke
                ? new ProtocolException(
                        "The peer sent bytes that nothing asked for. Read a greeting in the handshake hook")
                : new EOFException("The peer closed the connection as soon as it was made");
    }

    @Override
    public void close() throws IOException {
        transport.close();
    }

    private void foundUnfit() {
        if (!answered) {
            onStillborn.run();
        }
    }
}
