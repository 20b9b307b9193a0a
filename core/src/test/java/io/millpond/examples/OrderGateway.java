package io.millpond.examples;

import io.millpond.Housekeeper;
import io.millpond.Lifecycle;
import io.millpond.Pool;
import io.millpond.PoolConfig;
import io.millpond.Tickets;
import io.millpond.socket.PooledSocket;
import io.millpond.socket.SocketPool;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import org.agrona.ErrorHandler;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.AgentRunner;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.CompositeAgent;

/**
 * A small order gateway on two Agrona agents. The receiver reads each order into a pooled direct buffer, and passes its
 * ticket to the sender. The sender copies the orders into a batch, releases their buffers, and writes the batch to the
 * venue over a pooled socket. No order makes any garbage.
 *
 * <p>A batch is a count and that many orders, each an id and a quantity. The venue answers it with one byte.
 */
final class OrderGateway implements AutoCloseable {
    static final int ORDER_BYTES = 2 * Long.BYTES;
    static final int BUFFERS = 4096;
    static final int BATCH_BYTES = Integer.BYTES + BUFFERS * ORDER_BYTES;

    private static final int ORDERS_PER_CYCLE = 256;

    /** A socket loan makes a few objects, so one lasts for many batches. It ends so that the socket can be retired. */
    private static final long SOCKET_LOAN_NANOS = TimeUnit.SECONDS.toNanos(1);

    final Pool<ByteBuffer> buffers;
    final SocketPool sockets;

    private final Feed feed;
    private final Tickets<ByteBuffer> tickets;
    private final TicketRing ring = new TicketRing(BUFFERS);
    private final AgentRunner receiving;
    private final AgentRunner sending;

    /** Where orders come from. */
    interface Feed {
        boolean hasOrder();

        void readInto(ByteBuffer buffer);
    }

    OrderGateway(Feed feed, String host, int port, ErrorHandler errors) {
        this.feed = feed;

        Housekeeper housekeeper = Housekeeper.manual();
        sockets = SocketPool.open(host, port, fixed("venue", 2, housekeeper));
        buffers = Pool.open(
                Lifecycle.of(() -> ByteBuffer.allocateDirect(ORDER_BYTES), buffer -> {}),
                fixed("buffers", BUFFERS, housekeeper));
        tickets = buffers.tickets();

        receiving = start(new CompositeAgent(new Receiver(), housekeeper), errors);
        sending = start(new Sender(), errors);
    }

    /** Orders that have not been sent are dropped. */
    @Override
    public void close() {
        receiving.close();
        sending.close();
        while (!ring.isEmpty()) {
            tickets.release(ring.poll());
        }
        sockets.close();
        buffers.close();
    }

    private static PoolConfig fixed(String name, int size, Housekeeper housekeeper) {
        return PoolConfig.fixed(size).toBuilder()
                .name(name)
                .housekeeper(housekeeper)
                .build();
    }

    private static AgentRunner start(Agent agent, ErrorHandler errors) {
        AgentRunner runner = new AgentRunner(new BackoffIdleStrategy(), errors, null, agent);
        AgentRunner.startOnThread(runner);
        return runner;
    }

    private final class Receiver implements Agent {
        @Override
        public int doWork() {
            int received = 0;
            while (received < ORDERS_PER_CYCLE && feed.hasOrder()) {
                long ticket = tickets.tryAcquire();
                if (ticket == Tickets.NONE) {
                    break; // The sender is behind, so orders stay in the feed.
                }
                feed.readInto(tickets.get(ticket));
                ring.add(ticket);
                received++;
            }
            return received;
        }

        @Override
        public String roleName() {
            return "receiver";
        }
    }

    private final class Sender implements Agent {
        private final ByteBuffer batch = ByteBuffer.allocateDirect(BATCH_BYTES);
        private final ByteBuffer answer = ByteBuffer.allocateDirect(1);
        private PooledSocket socket;
        private long borrowedAt;

        @Override
        public int doWork() throws IOException {
            if (socket != null && System.nanoTime() - borrowedAt > SOCKET_LOAN_NANOS) {
                endSocketLoan();
            }
            if (ring.isEmpty() || !hasSocket()) {
                return 0;
            }
            int orders = fillBatch();
            try {
                sendBatch();
            } catch (IOException failure) {
                // The venue may have these orders, so they are not sent again. The pool replaces the socket.
                endSocketLoan();
                throw failure;
            }
            return orders;
        }

        @Override
        public void onClose() {
            if (socket != null) {
                endSocketLoan();
            }
        }

        @Override
        public String roleName() {
            return "sender";
        }

        private int fillBatch() {
            int orders = 0;
            batch.clear().position(Integer.BYTES);
            while (batch.hasRemaining() && !ring.isEmpty()) {
                long ticket = ring.poll();
                ByteBuffer order = tickets.get(ticket);
                batch.putLong(order.getLong(0)).putLong(order.getLong(Long.BYTES));
                tickets.release(ticket);
                orders++;
            }
            batch.putInt(0, orders).flip();
            return orders;
        }

        private void sendBatch() throws IOException {
            socket.channel().write(batch);
            if (socket.channel().read(answer.clear()) < 0) {
                throw new EOFException("The venue hung up");
            }
            socket.done();
        }

        private boolean hasSocket() {
            if (socket == null) {
                socket = sockets.tryAcquire();
                borrowedAt = System.nanoTime();
            }
            return socket != null;
        }

        private void endSocketLoan() {
            socket.close();
            socket = null;
        }
    }
}
