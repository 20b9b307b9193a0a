package io.millpond.socket;

import static io.millpond.network.ConnectionAudit.await;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millpond.PoolConfig;
import io.millpond.PoolTimeoutException;
import io.millpond.network.Background;
import io.millpond.network.Load;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CyclicBarrier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What one borrower can and cannot do to the next. */
@ParameterizedClass
@EnumSource(SocketFixture.Wire.class)
class SocketLoanTest extends SocketFixture {
    @Parameter
    Wire wire;

    @Override
    Wire wire() {
        return wire;
    }

    @Test
    void onlyASocketMarkedDoneIsReused() throws Exception {
        open(1);
        String first = ask("who");
        try (PooledSocket socket = pool.acquire()) {
            assertThat(ask(socket, "who")).isEqualTo(first);
            socket.done();
        }
        try (PooledSocket socket = pool.acquire()) {
            assertThat(ask(socket, "who")).isEqualTo(first);
        }
        assertThat(ask("who")).isNotEqualTo(first);
    }

    @Test
    void theNextBorrowerNeverSeesAnAbandonedReply() throws Exception {
        open(1);
        LineServer.Peer peer = server.peer(ask("who"));
        try (PooledSocket socket = pool.acquire()) {
            socket.done(); // taken back by the write
            send(socket, "hold");
        }
        try (PooledSocket socket = pool.acquire()) {
            peer.ifStillOpen(late -> late.say("late reply"));
            assertThat(ask(socket, "who")).isNotIn("late reply", peer.number);
        }
    }

    @Test
    void aTimedOutReadRulesOutReuseEvenIfTheWorkSwallowsIt() throws Exception {
        open(1);
        String first = ask("who");
        Throwable swallowed = pool.use(socket -> {
            socket.readTimeout(BRIEF);
            return catchThrowable(() -> ask(socket, "hold"));
        });
        assertThat(swallowed).isInstanceOf(SocketTimeoutException.class).hasMessageContaining("50 ms");
        assertThat(ask("who")).isNotEqualTo(first);
    }

    @Test
    void workThatThrowsLosesItsConnectionEvenAfterDone() throws Exception {
        open(1);
        String first = ask("who");
        assertThatThrownBy(() -> pool.use(socket -> {
                    socket.done();
                    throw new IOException("mine");
                }))
                .hasMessage("mine");
        assertThat(ask("who")).isNotEqualTo(first);
    }

    @Test
    void bytesLeftUnreadRuleOutReuse() throws Exception {
        open(1);
        assertThat(ask("twice")).isEqualTo("one");
        assertThat(ask("next")).isEqualTo("next");
    }

    @Test
    void whatThePeerDoesToAnIdleConnectionIsCaughtBeforeUse() throws Exception {
        open(1);
        List<LineServer.PeerAction> endings =
                List.of(LineServer.Peer::hangUp, LineServer.Peer::cutOff, peer -> peer.say("stray"), peer -> {
                    peer.reset();
                    awaitGone(peer);
                });
        for (LineServer.PeerAction ending : endings) {
            String before = ask("who");
            ending.run(server.peer(before));
            assertThat(ask("who")).isNotIn(before, "stray");
        }
    }

    @Test
    void tryAcquireSkipsDeadConnectionsAndFindsTheLiveOne() throws Exception {
        open(3);
        await("all are connected", () -> pool.stats().idle() == 3);
        try (PooledSocket a = pool.acquire();
                PooledSocket b = pool.acquire()) {
            for (PooledSocket socket : List.of(a, b)) {
                server.peer(ask(socket, "who")).cutOff();
                socket.done();
            }
        }
        try (PooledSocket socket = pool.tryAcquire()) {
            assertThat(ask(socket, "alive")).isEqualTo("alive");
        }
    }

    @Test
    void keepaliveReplacesAPeerThatFellSilent() throws Exception {
        pool = builder()
                .heartbeat(socket -> {
                    socket.readTimeout(Duration.ofMillis(250));
                    return ask(socket, "ping").equals("ping");
                })
                .open(size(1).keepalive(BRIEF).build());
        LineServer.Peer first = server.peer(ask("who"));
        first.fallSilent();
        await(
                "it is replaced unprompted",
                () -> server.accepted() > 1 && !server.peers().contains(first));
        assertThat(ask("hello")).isEqualTo("hello");
    }

    @Test
    void viewsKeptPastTheLoanFailAndSendNothing() throws Exception {
        open(1);
        PooledSocket stale = pool.acquire();
        LineServer.Peer peer = server.peer(ask(stale, "who"));
        InputStream in = stale.in();
        OutputStream out = stale.out();
        ByteChannel channel = stale.channel();
        stale.done();
        stale.close();

        try (PooledSocket next = pool.acquire()) {
            send(next, "mine");
            byte[] line = "intruder\n".getBytes(ISO_8859_1);
            assertThatThrownBy(() -> out.write(line)).isInstanceOf(ClosedChannelException.class);
            assertThatThrownBy(out::flush).hasMessageContaining("loan");
            assertThatThrownBy(in::read).isInstanceOf(ClosedChannelException.class);
            assertThatThrownBy(in::available).isInstanceOf(ClosedChannelException.class);
            assertThatThrownBy(() -> channel.write(ByteBuffer.wrap(line))).isInstanceOf(ClosedChannelException.class);
            assertThatThrownBy(() -> channel.read(ByteBuffer.allocate(1))).isInstanceOf(ClosedChannelException.class);
            assertThat(channel.isOpen()).isFalse();
            stale.close();
            assertThat(pool.tryAcquire()).isNull();
            assertThat(readLine(next)).isEqualTo("mine");
            assertThat(ask(next, "who")).isEqualTo(peer.number);
        }
    }

    @Test
    void anInterruptInMidReadCostsOnlyThatConnection() throws Exception {
        open(3);
        await("all are connected", () -> pool.stats().idle() == 3);
        Background<Boolean> reader = new Background<>(() -> {
            assertThatThrownBy(() -> ask("hold")).isExactlyInstanceOf(InterruptedIOException.class);
            // With the flag still set, looking at and returning a healthy connection must not harm it.
            try (PooledSocket healthy = pool.tryAcquire()) {
                healthy.done();
            }
            return Thread.interrupted();
        });
        awaitLine("hold");
        reader.interrupt();
        assertThat(reader.result()).as("the interrupt is still set").isTrue();
        await("it is replaced", () -> pool.stats().idle() == 3);
        assertThat(pool.stats().destroyed()).isEqualTo(1);
    }

    @Test
    void closingOnAnotherThreadEndsABlockedReadAndTheConnection() throws Exception {
        open(1);
        PooledSocket socket = pool.acquire();
        String first = ask(socket, "who");
        socket.readTimeout(PoolConfig.NEVER);
        Background<Throwable> reader = new Background<>(() -> catchThrowable(() -> ask(socket, "hold")));
        awaitLine("hold");
        socket.close();
        assertThat(reader.result()).isInstanceOf(IOException.class);
        assertThat(ask("who")).isNotEqualTo(first);
    }

    @Test
    void racingClosesOnOtherThreadsGiveTheSocketBackOnce() throws Exception {
        open(1);
        String first = ask("who");
        for (int round = 0; round < 50; round++) {
            PooledSocket socket = pool.acquire();
            assertThat(ask(socket, "who")).isEqualTo(first);
            socket.done();
            CyclicBarrier together = new CyclicBarrier(2);
            for (Background<?> closer : List.of(closeAfter(together, socket), closeAfter(together, socket))) {
                closer.result();
            }
        }
    }

    @Test
    void thePoolsReadTimeoutHoldsForTheChannelAndForWrites() throws Exception {
        pool = builder().readTimeout(BRIEF).open(size(1).build());
        try (PooledSocket socket = pool.acquire()) {
            assertThatThrownBy(() -> socket.channel().read(ByteBuffer.allocate(8)))
                    .isInstanceOf(SocketTimeoutException.class);
            send(socket, "stall");
            ByteBuffer megabyte = ByteBuffer.allocate(1 << 20);
            assertThatThrownBy(() -> {
                        while (true) {
                            socket.channel().write(megabyte.clear());
                        }
                    })
                    .isInstanceOf(SocketTimeoutException.class)
                    .hasMessageContaining("Writing");
            awaitLine("stall");
            server.peers().get(0).reset();
        }
        pool.close();
        open(1);
    }

    @Test
    void aLoansOwnTimeoutDoesNotReachTheNext() throws Exception {
        pool = builder().readTimeout(BRIEF).open(size(1).build());
        try (PooledSocket socket = pool.acquire()) {
            socket.readTimeout(PoolConfig.NEVER);
            socket.done();
        }
        assertThatThrownBy(() -> ask("hold")).isInstanceOf(SocketTimeoutException.class);
        pool.close();
        open(1);
    }

    @Test
    void anExhaustedPoolTimesOut() throws Exception {
        open(1);
        try (PooledSocket held = pool.acquire()) {
            assertThatThrownBy(() -> pool.acquire(BRIEF)).isInstanceOf(PoolTimeoutException.class);
            assertThatThrownBy(() -> pool.use(Duration.ZERO, socket -> 1)).isInstanceOf(PoolTimeoutException.class);
        }
    }

    @Test
    void megabytesCrossInBothDirectionsAtOnceInAnyPieces() throws Exception {
        open(1);
        Random random = new Random(7);
        byte[] sent = new byte[3 << 20];
        for (int i = 0; i < sent.length; i++) {
            sent[i] = (byte) (i % 4096 == 4095 ? '\n' : 32 + random.nextInt(224));
        }
        ByteBuffer received = ByteBuffer.allocateDirect(sent.length);
        try (PooledSocket socket = pool.acquire()) {
            Background<Integer> writer = new Background<>(() -> {
                socket.out().write(sent, 0, 1000);
                return socket.channel().write(ByteBuffer.wrap(sent, 1000, sent.length - 1000));
            });
            while (received.position() < sent.length) {
                received.limit(Math.min(sent.length, received.position() + 1 + random.nextInt(40_000)));
                assertThat(socket.channel().read(received)).isPositive();
                if (received.hasRemaining()) {
                    received.put((byte) socket.in().read());
                }
            }
            assertThat(writer.result()).isEqualTo(sent.length - 1000);
            assertThat(socket.in().available()).isZero();
        }
        assertThat(received.flip().mismatch(ByteBuffer.wrap(sent))).isEqualTo(-1);
    }

    @Test
    void everyReplyMatchesItsRequestWhileSomeAreAbandonedAndConnectionsDie() throws Exception {
        open(4);
        Random random = new Random(26);
        try (Load load = new Load(12, IOException.class::isInstance, request -> {
            try (PooledSocket socket = pool.acquire()) {
                send(socket, request);
                if (random.nextInt(100) > 0) {
                    assertThat(readLine(socket)).isEqualTo(request);
                    socket.done();
                }
            }
        })) {
            for (int round = 0; round < 3; round++) {
                load.awaitSuccesses(200);
                server.peers().forEach(peer -> peer.ifStillOpen(LineServer.Peer::reset));
            }
            load.awaitSuccesses(200);
        }
        pool.refresh();
    }

    private static Background<Integer> closeAfter(CyclicBarrier together, PooledSocket socket) {
        return new Background<>(() -> {
            int arrival = together.await();
            socket.close();
            return arrival;
        });
    }

    private void awaitLine(String line) throws Exception {
        await(
                "the server has read " + line,
                () -> server.peers().stream().anyMatch(peer -> peer.lastLine().equals(line)));
    }

    /** A socket with a blocked reader is not really closed until that reader has left. */
    private void awaitGone(LineServer.Peer peer) throws IOException {
        try {
            await("the server has let go", () -> !server.peers().contains(peer));
        } catch (Exception e) {
            throw new IOException(e);
        }
    }
}
