package io.millpond.examples;

import io.millpond.PoolStats;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.CompletableFuture;

/** Sends numbered orders through an {@link OrderGateway}, to a venue on loopback that checks every one. */
final class GatewayRun implements OrderGateway.Feed {
    private static final InetAddress HOST = InetAddress.getLoopbackAddress();

    private final long orders;
    private final CompletableFuture<Void> outcome = new CompletableFuture<>();
    private long fed;

    /** One connection at a time writes it, as a batch is answered before the next is sent. */
    private volatile long received;

    record Result(long received, long bufferLoans, long leftOpen) {}

    private GatewayRun(long orders) {
        this.orders = orders;
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println(send(Long.parseLong(arguments[0])));
    }

    static Result send(long orders) throws Exception {
        GatewayRun run = new GatewayRun(orders);
        try (ServerSocketChannel venue = ServerSocketChannel.open().bind(new InetSocketAddress(HOST, 0))) {
            run.inBackground(() -> run.accept(venue));
            OrderGateway gateway = new OrderGateway(
                    run, HOST.getHostAddress(), venue.socket().getLocalPort(), run.outcome::completeExceptionally);
            try (gateway) {
                run.outcome.get();
            }
            PoolStats buffers = gateway.buffers.stats();
            return new Result(run.received, buffers.acquired(), leftOpen(buffers) + leftOpen(gateway.sockets.stats()));
        }
    }

    @Override
    public boolean hasOrder() {
        return fed < orders;
    }

    @Override
    public void readInto(ByteBuffer buffer) {
        buffer.putLong(0, fed).putLong(Long.BYTES, quantityOf(fed));
        fed++;
    }

    private void accept(ServerSocketChannel venue) throws IOException {
        while (true) {
            SocketChannel connection = venue.accept();
            inBackground(() -> serve(connection));
        }
    }

    private void serve(SocketChannel connection) throws IOException {
        ByteBuffer batch = ByteBuffer.allocateDirect(OrderGateway.BATCH_BYTES);
        try (connection) {
            while (read(connection, batch, Integer.BYTES)
                    && read(connection, batch, batch.getInt() * OrderGateway.ORDER_BYTES)) {
                check(batch);
                connection.write(batch.clear().limit(1));
                if (received == orders) {
                    outcome.complete(null);
                }
            }
        }
    }

    /** A buffer that was lent twice would show here, as an order overwritten by another. */
    private void check(ByteBuffer batch) {
        long due = received;
        while (batch.hasRemaining()) {
            if (batch.getLong() != due || batch.getLong() != quantityOf(due)) {
                throw new IllegalStateException("Order " + due + " is missing or damaged");
            }
            due++;
        }
        received = due;
    }

    private static boolean read(SocketChannel connection, ByteBuffer into, int bytes) throws IOException {
        into.clear().limit(bytes);
        while (into.hasRemaining()) {
            if (connection.read(into) < 0) {
                return false;
            }
        }
        into.flip();
        return true;
    }

    private static long quantityOf(long id) {
        return 31 * id + 7;
    }

    private static long leftOpen(PoolStats stats) {
        return stats.created() - stats.destroyed();
    }

    private void inBackground(Task task) {
        Thread thread = new Thread(
                () -> {
                    try {
                        task.run();
                    } catch (IOException | RuntimeException failure) {
                        outcome.completeExceptionally(failure);
                    }
                },
                "venue");
        thread.setDaemon(true);
        thread.start();
    }

    private interface Task {
        void run() throws IOException;
    }
}
