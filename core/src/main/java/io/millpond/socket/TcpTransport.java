package io.millpond.socket;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.Map;
import jdk.net.ExtendedSocketOptions;

/**
 * Plain TCP. The channel stays non-blocking, so looking for a closed peer is one system call, writes time out as reads
 * do, and a thread whose interrupt flag is set does not close the sockets that it merely looks at.
 */
final class TcpTransport implements Transport {
    private static final int READ_BUFFER_SIZE = 16 * 1024;

    /** The JDK copies all that remains of a heap buffer on every write, however little the socket takes. */
    private static final int LARGEST_WRITE = 128 * 1024;

    /** Finds a vanished peer in about a minute. The usual system default is over two hours. */
    private static final Map<SocketOption<Integer>, Integer> KEEP_ALIVE_TIMING = Map.of(
            ExtendedSocketOptions.TCP_KEEPIDLE, 30,
            ExtendedSocketOptions.TCP_KEEPINTERVAL, 10,
            ExtendedSocketOptions.TCP_KEEPCOUNT, 3);

    private final SocketChannel channel;
    private final Readiness readable;
    private final Readiness writable;

    TcpTransport(String peer) throws IOException {
        this.channel = SocketChannel.open();
        this.readable = new Readiness(channel, SelectionKey.OP_READ, "Reading from " + peer);
        this.writable = new Readiness(channel, SelectionKey.OP_WRITE, "Writing to " + peer);
    }

    void connect(InetSocketAddress address, long timeout) throws IOException {
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
        for (Map.Entry<SocketOption<Integer>, Integer> timing : KEEP_ALIVE_TIMING.entrySet()) {
            if (channel.supportedOptions().contains(timing.getKey())) {
                channel.setOption(timing.getKey(), timing.getValue());
            }
        }
        channel.socket().connect(address, (int) Math.min(Integer.MAX_VALUE, NANOSECONDS.toMillis(timeout) + 1));
        channel.configureBlocking(false);
    }

    @Override
    public int readBufferSize() {
        return READ_BUFFER_SIZE;
    }

    @Override
    public int readNow(ByteBuffer target, long timeout) throws IOException {
        return channel.read(target);
    }

    @Override
    public boolean hasPartialInput() {
        return false;
    }

    @Override
    public void awaitInput(long start, long timeout) throws IOException {
        readable.await(start, timeout);
    }

    @Override
    public void write(ByteBuffer source, long timeout) throws IOException {
        int end = source.limit();
        try {
            while (source.position() < end) {
                source.limit(source.position() + Math.min(LARGEST_WRITE, end - source.position()));
                if (channel.write(source) == 0) {
                    long start = System.nanoTime();
                    do {
                        writable.await(start, timeout);
                    } while (channel.write(source) == 0);
                }
            }
        } finally {
            source.limit(end);
        }
    }

    @Override
    public void close() throws IOException {
        try (readable;
                writable) {
            channel.close();
        }
    }
}
