package io.millpond.socket;

import io.millpond.Lease;
import io.millpond.internal.LoanGate;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One loan of a connection. Finish the exchange, call {@link #done()}, then {@link #close()}.
 *
 * <p>{@link #in()}, {@link #out()} and {@link #channel()} are views of the same bytes and can be mixed. They block, up
 * to the read timeout. Closing a view does nothing; once the loan has ended, using one throws {@link
 * ClosedChannelException}. An interrupt ends a wait with {@link java.io.InterruptedIOException} and stays set.
 *
 * <p>One thread may read while another writes, and any thread may close.
 */
public final class PooledSocket implements AutoCloseable {
    private final Connection connection;
    private final LoanGate gate = new LoanGate();

    // Both are null in a hook, where the pool itself holds the connection.
    private final @Nullable Lease<Connection> lease;
    private final @Nullable DoneReminder reminder;

    private volatile boolean done;

    /** Set once the position in the stream is in doubt. Published by the gate. */
    private boolean spoiled;

    private boolean kept;
    private long timeout;

    // A race at worst makes a second view, and views hold no state.
    private @Nullable InputStream in;
    private @Nullable OutputStream out;
    private @Nullable ByteChannel channel;

    PooledSocket(
            Connection connection, long timeout, @Nullable Lease<Connection> lease, @Nullable DoneReminder reminder) {
        this.connection = connection;
        this.timeout = timeout;
        this.lease = lease;
        this.reminder = reminder;
    }

    /** Returns the input, which is buffered. A read that outlasts the timeout throws {@code SocketTimeoutException}. */
    public InputStream in() {
        if (in == null) {
            in = new Input();
        }
        return in;
    }

    /** Returns the output, which is not buffered: each write is sent at once. */
    public OutputStream out() {
        if (out == null) {
            out = new Output();
        }
        return out;
    }

    /** Returns a blocking channel with the streams' timeout. A write takes all that remains in its buffer. */
    public ByteChannel channel() {
        if (channel == null) {
            channel = new Channel();
        }
        return channel;
    }

    /** Returns the address that this socket is connected to. */
    public InetSocketAddress remoteAddress() {
        return connection.address();
    }

    /**
     * Replaces the pool's read timeout for the rest of this loan.
     *
     * @throws IllegalArgumentException if it is zero or negative
     */
    public void readTimeout(Duration timeout) {
        this.timeout = SocketPool.Builder.positiveNanos("readTimeout", timeout);
    }

    /**
     * Says that every reply has been read, so the connection may be lent again. A later read or write takes this back.
     * A socket on which a read or write failed, even by timing out, is never reused.
     */
    public void done() {
        done = true;
    }

    /**
     * Ends the loan, without waiting. The connection is reused if it is marked {@link #done()} and has no unread bytes.
     * Otherwise it is closed, which also fails a read or write that another thread is in. A second call does nothing.
     */
    @Override
    public void close() {
        LoanGate.Ending ending = gate.end();
        if (ending == LoanGate.Ending.TOO_LATE) {
            return;
        }
        boolean clean = ending == LoanGate.Ending.QUIET
                && !spoiled
                && !connection.unread().hasRemaining();
        boolean marked = done;
        kept = clean && marked;
        if (lease == null || reminder == null) {
            return;
        }
        if (kept) {
            lease.close();
        } else {
            lease.invalidate();
        }
        if (marked || clean) {
            reminder.loanEnded(marked);
        }
    }

    @Override
    public String toString() {
        return "PooledSocket[" + connection.address() + (gate.isOpen() ? "]" : ", ended]");
    }

    /** Rules out reuse, whatever {@link #done()} says. */
    void spoil() {
        spoiled = true;
    }

    boolean wasKept() {
        return kept;
    }

    private int read(ByteBuffer target) throws IOException {
        boolean intact = false;
        beginTransfer();
        try {
            if (target.hasRemaining() && !connection.fill(timeout)) {
                return -1;
            }
            ByteBuffer unread = connection.unread();
            int count = Math.min(unread.remaining(), target.remaining());
            target.put(unread.array(), unread.arrayOffset() + unread.position(), count);
            unread.position(unread.position() + count);
            intact = true;
            return count;
        } finally {
            finish(intact);
        }
    }

    private int write(ByteBuffer source) throws IOException {
        boolean intact = false;
        beginTransfer();
        try {
            int count = source.remaining();
            connection.write(source, timeout);
            intact = true;
            return count;
        } finally {
            finish(intact);
        }
    }

    private void beginTransfer() throws ClosedChannelException {
        begin();
        if (done) {
            done = false;
        }
    }

    private void begin() throws ClosedChannelException {
        if (!gate.enter()) {
            throw new LoanEndedException();
        }
    }

    private void finish(boolean intact) {
        if (!intact) {
            spoil();
        }
        gate.exit();
    }

    private final class Input extends InputStream {
        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            Objects.checkFromIndexSize(offset, length, bytes.length);
            return PooledSocket.this.read(ByteBuffer.wrap(bytes, offset, length));
        }

        @Override
        public int available() throws IOException {
            int count = -1;
            begin();
            try {
                count = connection.fillNow(timeout);
                return Math.max(0, count);
            } finally {
                finish(count >= 0);
            }
        }
    }

    private final class Output extends OutputStream {
        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            Objects.checkFromIndexSize(offset, length, bytes.length);
            PooledSocket.this.write(ByteBuffer.wrap(bytes, offset, length));
        }

        @Override
        public void flush() throws IOException {
            if (!gate.isOpen()) {
                throw new LoanEndedException();
            }
        }
    }

    private final class Channel implements ByteChannel {
        @Override
        public int read(ByteBuffer target) throws IOException {
            return PooledSocket.this.read(target);
        }

        @Override
        public int write(ByteBuffer source) throws IOException {
            return PooledSocket.this.write(source);
        }

        @Override
        public boolean isOpen() {
            return gate.isOpen();
        }

        @Override
        public void close() {}
    }

    private static final class LoanEndedException extends ClosedChannelException {
        private static final long serialVersionUID = 1L;

        @Override
        public String getMessage() {
            return "The loan of this socket has ended";
        }
    }
}
