package io.millpond.socket;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** Lets one thread at a time wait until a non-blocking channel is ready for one kind of operation. */
final class Readiness implements Closeable {
    private final SocketChannel channel;
    private final int operation;
    private final String activity;

    /** Opened by the first wait: it costs two file descriptors, and most connections never wait to write. */
    private volatile @Nullable Selector selector;

    Readiness(SocketChannel channel, int operation, String activity) {
        this.channel = channel;
        this.operation = operation;
        this.activity = activity;
    }

    /** May return early. Throws once {@code timeout} ns have passed since {@code start}. An interrupt stays set. */
    void await(long start, long timeout) throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException(activity + " was interrupted");
        }
        long remaining = timeout - (System.nanoTime() - start);
        if (remaining <= 0) {
            throw new SocketTimeoutException(activity + " timed out after " + NANOSECONDS.toMillis(timeout) + " ms");
        }
        try {
            selector().select(ready -> {}, NANOSECONDS.toMillis(remaining) + 1);
        } catch (ClosedSelectorException | CancelledKeyException closed) {
            throw new AsynchronousCloseException();
        }
    }

    /** Wakes the waiter. Call it after closing the channel, so that a racing first wait fails to register. */
    @Override
    public void close() throws IOException {
        Selector opened = selector;
        if (opened != null) {
            opened.close();
        }
    }

    private Selector selector() throws IOException {
        Selector opened = selector;
        if (opened == null) {
            opened = Selector.open();
            selector = opened;
            try {
                channel.register(opened, operation);
            } catch (IOException e) {
                opened.close();
                throw e;
            }
        }
        return opened;
    }
}
