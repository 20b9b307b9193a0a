package io.millpond.socket;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.ReentrantLock;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;

/**
 * TLS over another transport. Reads digest the protocol's own records, such as the session tickets and key updates that
 * TLS 1.3 sends after the handshake, so those never count as stray bytes.
 */
final class TlsTransport implements Transport {
    /** The largest record that TLS 1.2 allows, header included. Those of TLS 1.3 are smaller. */
    private static final int LARGEST_RECORD = 5 + 16_384 + 2_048;

    private final Transport network;
    private final SSLEngine engine;
    private final ByteBuffer nothing = ByteBuffer.allocate(0);

    /** Records not yet decrypted, between position and limit. Belongs to the reader. */
    private final ByteBuffer received;

    /** Guarded by {@link #writing}, because a reader may have to answer the peer while another thread writes. */
    private final ByteBuffer sending;

    private final ReentrantLock writing = new ReentrantLock();

    TlsTransport(Transport network, SSLEngine engine) {
        this.network = network;
        this.engine = engine;
        int size = Math.max(LARGEST_RECORD, engine.getSession().getPacketBufferSize());
        this.received = ByteBuffer.allocate(size).flip();
        this.sending = ByteBuffer.allocate(size);
    }

    /** Runs the handshake, and returns when it is over. What the peer sends after it is left for {@link #readNow}. */
    void handshake(long start, long timeout) throws IOException {
        ByteBuffer scratch = ByteBuffer.allocate(readBufferSize());
        engine.beginHandshake();
        while (doOwedWork(timeout) != HandshakeStatus.NOT_HANDSHAKING) {
            int progress = advance(scratch, timeout);
            if (progress < 0) {
                throw new SSLHandshakeException("The peer closed the connection during the TLS handshake");
            }
            if (progress == 0) {
                network.awaitInput(start, timeout);
            }
        }
    }

    @Override
    public int readBufferSize() {
        return received.capacity();
    }

    @Override
    public int readNow(ByteBuffer target, long timeout) throws IOException {
        int start = target.position();
        while (true) {
            doOwedWork(timeout);
            int progress = advance(target, timeout);
            if (target.position() > start) {
                return target.position() - start;
            }
            if (progress <= 0) {
                return progress;
            }
        }
    }

    @Override
    public boolean hasPartialInput() {
        return received.hasRemaining();
    }

    @Override
    public void awaitInput(long start, long timeout) throws IOException {
        network.awaitInput(start, timeout);
    }

    @Override
    public void write(ByteBuffer source, long timeout) throws IOException {
        while (source.hasRemaining()) {
            SSLEngineResult result = send(source, timeout);
            if (result.getStatus() != Status.OK || result.bytesProduced() == 0) {
                throw new SSLException("TLS cannot write: " + result.getStatus() + ", " + result.getHandshakeStatus());
            }
        }
    }

    @Override
    public void close() throws IOException {
        try (network) {
            if (writing.tryLock()) {
                try {
                    engine.closeOutbound();
                    send(nothing, 0);
                } catch (IOException peerIsGone) {
                    // The closing alert is a courtesy.
                } finally {
                    writing.unlock();
                }
            }
        }
    }

    /** Decrypts one record, or reads more of it. Returns 1 on progress, 0 if nothing has arrived, or -1 at the end. */
    private int advance(ByteBuffer target, long timeout) throws IOException {
        if (engine.isInboundDone()) {
            return -1;
        }
        Status status =
                received.hasRemaining() ? engine.unwrap(received, target).getStatus() : Status.BUFFER_UNDERFLOW;
        if (status == Status.OK || status == Status.CLOSED) {
            return status == Status.OK ? 1 : -1;
        }
        if (status == Status.BUFFER_OVERFLOW || received.remaining() == received.capacity()) {
            throw new SSLException("The peer sent a record larger than TLS allows");
        }
        int count;
        try {
            count = network.readNow(received.compact(), timeout);
        } finally {
            received.flip();
        }
        if (count < 0 && received.hasRemaining()) {
            throw new SSLException("The peer closed the connection in the middle of a TLS record");
        }
        return Integer.signum(count);
    }

    /** Does what the engine needs before it can read on, and returns its status then. */
    private HandshakeStatus doOwedWork(long timeout) throws IOException {
        while (true) {
            HandshakeStatus status = engine.getHandshakeStatus();
            if (status == HandshakeStatus.NEED_TASK) {
                engine.getDelegatedTask().run();
            } else if (status != HandshakeStatus.NEED_WRAP
                    || send(nothing, timeout).bytesProduced() == 0) {
                return engine.getHandshakeStatus();
            }
        }
    }

    private SSLEngineResult send(ByteBuffer source, long timeout) throws IOException {
        writing.lock();
        try {
            SSLEngineResult result = engine.wrap(source, sending.clear());
            network.write(sending.flip(), timeout);
            return result;
        } finally {
            writing.unlock();
        }
    }
}
