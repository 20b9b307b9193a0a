package io.millpond.socket;

import static io.millpond.network.ConnectionAudit.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.abort;

import io.millpond.PoolTimeoutException;
import io.millpond.PoolUnavailableException;
import io.millpond.network.Certificate;
import io.millpond.network.Load;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** How connections are made: hooks, fail-over and resolution. */
@ParameterizedClass
@EnumSource(
        value = SocketFixture.Wire.class,
        names = {"PLAIN", "TLS_1_3"})
class SocketConnectTest extends SocketFixture {
    @Parameter
    Wire wire;

    @Override
    Wire wire() {
        return wire;
    }

    @Test
    void aLazyPoolConnectsOnFirstUse() throws Exception {
        pool = builder().open(size(2).minIdle(0).build());
        assertThat(server.accepted()).isZero();
        assertThat(ask("hello")).isEqualTo("hello");
    }

    @Test
    void openFailsWithTheAddressAndTheCause() throws Exception {
        try (Socket taken = deadPort()) {
            SocketPool.Builder builder = bare().address(Certificate.HOST, taken.getLocalPort());
            assertThatThrownBy(() -> builder.open(size(1).build()))
                    .isInstanceOf(PoolUnavailableException.class)
                    .hasRootCauseInstanceOf(ConnectException.class)
                    .cause()
                    .hasMessageContaining(Certificate.HOST + ":" + taken.getLocalPort());
        }
    }

    @Test
    void theHandshakeRunsOncePerConnectionAndItsSocketThenGoesStale() throws Exception {
        server.welcome(peer -> peer.say("welcome"));
        List<PooledSocket> greeted = new CopyOnWriteArrayList<>();
        pool = builder()
                .handshake(socket -> {
                    assertThat(readLine(socket)).isEqualTo("welcome");
                    greeted.add(socket);
                })
                .open(size(1).build());
        assertThat(ask("a") + ask("b")).isEqualTo("ab");
        assertThat(greeted).hasSize(1);
        assertThatThrownBy(() -> send(greeted.get(0), "late")).hasMessageContaining("loan");
    }

    @Test
    void aHandshakeThatThrowsOrLeavesBytesFailsTheConnectAndClosesIt() throws Exception {
        SocketPool.Builder throwing = builder().handshake(socket -> {
            throw new IOException("login refused");
        });
        assertThatThrownBy(() -> throwing.open(size(1).build())).hasRootCauseMessage("login refused");
        SocketPool.Builder sloppy = builder().handshake(socket -> ask(socket, "twice"));
        assertThatThrownBy(() -> sloppy.open(size(1).build())).rootCause().hasMessageContaining("unread");
    }

    @Test
    void aFailedHeartbeatReplacesTheConnectionBeforeTheLoan() throws Exception {
        AtomicBoolean failOnce = new AtomicBoolean();
        pool = builder()
                .heartbeat(socket -> {
                    ask(socket, "ping");
                    socket.done(); // as code shared with borrowers would; the verdict still counts
                    return !failOnce.getAndSet(false);
                })
                .open(size(1).validateAfterIdle(Duration.ZERO).build());
        String first = ask("who");
        assertThat(ask("who")).isEqualTo(first);
        failOnce.set(true);
        assertThat(ask("who")).isNotEqualTo(first);
    }

    @Test
    void failsOverPastUnknownNamesAndRefusedPorts() throws Exception {
        try (Socket taken = deadPort()) {
            pool = bare().resolver(host -> {
                        if (host.equals("gone.test")) {
                            throw new UnknownHostException(host);
                        }
                        return host.equals("empty.test") ? List.of() : List.of(loopback());
                    })
                    .address("gone.test", server.port())
                    .address("empty.test", server.port())
                    .address(Certificate.HOST, taken.getLocalPort())
                    .address(Certificate.HOST, server.port())
                    .open(size(2).build());
            assertThat(pool.use(PooledSocket::remoteAddress).getPort()).isEqualTo(server.port());
            await("both are connected", () -> pool.stats().idle() == 2);
            assertThat(pool.stats().createFailures()).isZero();
        }
    }

    @Test
    void aFailedPrimaryIsTriedLastForAWhileAndThenFirstAgain() throws Exception {
        LineServer backup = newServer(loopback(), 0);
        AtomicLong skew = new AtomicLong();
        server.welcome(peer -> peer.say("closed"));
        backup.welcome(peer -> peer.say("open"));
        pool = builder()
                .address(Certificate.HOST, backup.port())
                .handshake(socket -> {
                    if (!readLine(socket).equals("open")) {
                        throw new IOException("not open");
                    }
                })
                .open(size(1).clock(() -> System.nanoTime() + skew.get()).build());
        server.welcome(peer -> peer.say("open"));
        assertThat(portOfANewConnection()).isEqualTo(backup.port());
        assertThat(server.accepted()).isEqualTo(1);

        skew.set(Duration.ofSeconds(11).toNanos());
        assertThat(portOfANewConnection()).isEqualTo(server.port());
    }

    @Test
    void failsOverFromAPeerThatAcceptsAndHangsUp() throws Exception {
        LineServer backup = newServer(loopback(), 0);
        server.welcome(LineServer.Peer::drop);
        pool = builder().address(Certificate.HOST, backup.port()).open(size(1).build());
        await("a request gets through", () -> catchThrowable(() -> ask("hello")) == null);
        assertThat(pool.use(PooledSocket::remoteAddress).getPort()).isEqualTo(backup.port());
        server.welcome(peer -> {});
    }

    @Test
    void aGreetingThatNoHookReadsIsAFailedConnectThatSaysSo() throws Exception {
        server.welcome(peer -> peer.say("welcome"));
        pool = builder().open(size(1).initialSize(0).build());
        await("the cause is reported", () -> {
            // A loan can outrun the greeting. It is marked done, so that the next one finds it.
            Throwable failure = catchThrowable(() -> pool.use(Duration.ofMillis(300), socket -> 1));
            return failure instanceof PoolTimeoutException
                    && String.valueOf(failure.getCause()).contains("handshake hook");
        });
        server.welcome(peer -> {});
        pool.refresh();
    }

    @Test
    void eachConnectResolvesAfreshAndLogsInWithOneMatchingPair() throws Exception {
        InetAddress moved = InetAddress.getByAddress(new byte[] {127, 0, 0, 2});
        LineServer successor;
        try {
            successor = newServer(moved, server.port());
        } catch (BindException e) {
            successor = abort("This system has only one loopback address");
        }
        AtomicReference<InetAddress> answer = new AtomicReference<>(loopback());
        AtomicReference<String> login = new AtomicReference<>("alice first");
        List<String> logins = new CopyOnWriteArrayList<>();
        pool = builder()
                .resolver(host -> List.of(answer.get()))
                .handshake(
                        socket -> logins.add(socket.remoteAddress().getHostString() + " " + ask(socket, login.get())))
                .open(size(3).build());
        await("all are connected", () -> pool.stats().idle() == 3);
        try (Load load = new Load(
                6, failure -> false, request -> assertThat(ask(request)).isEqualTo(request))) {
            load.awaitSuccesses(50);
            answer.set(moved);
            login.set("bob second");
            pool.refresh();
            await("the old address is left", () -> server.open() == 0);
            load.awaitSuccesses(50);
        }
        assertThat(successor.accepted()).isPositive();
        assertThat(logins).containsOnly("127.0.0.1 alice first", "127.0.0.2 bob second");
    }

    @Test
    void aKeyedPoolKeepsAddressesApartWithinItsTotal() throws Exception {
        LineServer other = newServer(loopback(), 0);
        String host = Certificate.HOST;
        try (KeyedSocketPool keyed = bare().openKeyed(size(2).minIdle(0).build(), 2)) {
            String first = keyed.use(host, server.port(), socket -> ask(socket, "who"));
            String respelled = keyed.use(" Service.TEST ", server.port(), socket -> ask(socket, "who"));
            assertThat(respelled).isEqualTo(first);
            server.peer(first).cutOff();
            String replacement = keyed.use(host, server.port(), socket -> ask(socket, "who"));
            assertThat(replacement).isNotEqualTo(first);

            List<PooledSocket> all = new ArrayList<>();
            while (all.size() < 2) {
                all.add(keyed.acquire(host, other.port()));
            }
            assertThat(other.peer(ask(all.get(0), "who"))).isNotEqualTo(other.peer(ask(all.get(1), "who")));
            await("the first address has given way", () -> server.open() == 0);
            assertThat(keyed.stats(host, other.port()).active()).isEqualTo(2);
            assertThat(keyed.tryAcquire(host, server.port())).isNull();
            assertThatThrownBy(() -> keyed.acquire(host, server.port(), BRIEF))
                    .isInstanceOf(PoolTimeoutException.class);
            assertThatThrownBy(() -> keyed.acquire("tcp://" + host, 1)).hasMessageContaining("host must be");

            all.forEach(PooledSocket::done);
            keyed.refresh(host, other.port());
            all.forEach(PooledSocket::close);
            await("the refreshed connections are gone", () -> keyed.stats().destroyed() >= 4);
            keyed.remove(host, other.port());
            await("the removed address is left", () -> other.open() == 0);
            keyed.shutdown().get();
            assertThat(keyed.stats().destroyed()).isEqualTo(keyed.stats().created());
        }
    }

    private int portOfANewConnection() throws Exception {
        pool.acquire().close();
        return pool.use(PooledSocket::remoteAddress).getPort();
    }

    /** Holds a port on which nothing listens. */
    private static Socket deadPort() throws IOException {
        Socket socket = new Socket();
        socket.bind(new InetSocketAddress(loopback(), 0));
        return socket;
    }
}
