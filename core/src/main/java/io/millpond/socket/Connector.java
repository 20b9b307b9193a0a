package io.millpond.socket;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.millpond.Lifecycle;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.agrona.concurrent.NanoClock;
import org.jspecify.annotations.Nullable;

/** Makes and checks the connections of one pool or key, and fails over between its addresses. */
final class Connector {
    /** How long an address that failed is tried last, so that not every connect waits for a dead one. */
    private static final long PENALTY = SECONDS.toNanos(10);

    /**
     * How long a new connection to an address that failed is watched before it is lent. A peer that accepts and then
     * hangs up would otherwise look like a success, and be dialled again at once, without back-off or fail-over.
     */
    private static final long PROBATION = MILLISECONDS.toNanos(100);

    /** A connection that is found dead later than this says nothing about how its peer greets. */
    private static final long INFANCY = SECONDS.toNanos(1);

    private final List<Endpoint> endpoints;
    private final SocketSettings settings;
    private final NanoClock clock;
    private final Map<InetSocketAddress, Long> failedAt = new ConcurrentHashMap<>();

    Connector(List<Endpoint> endpoints, SocketSettings settings, NanoClock clock) {
        this.endpoints = List.copyOf(endpoints);
        this.settings = settings;
        this.clock = clock;
    }

    Lifecycle<Connection> lifecycle() {
        return Lifecycle.of(this::connect).validate(this::isAlive);
    }

    private Connection connect() throws IOException {
        long now = clock.nanoTime();
        failedAt.values().removeIf(time -> now - time >= PENALTY);
        List<Failure> failures = new ArrayList<>();
        List<Route> lastResorts = new ArrayList<>();
        for (Endpoint endpoint : endpoints) {
            for (Route route : resolve(endpoint, failures)) {
                if (failedAt.containsKey(route.address())) {
                    lastResorts.add(route);
                    continue;
                }
                Connection connection = attempt(route, 0, failures);
                if (connection != null) {
                    return connection;
                }
            }
        }
        for (Route route : lastResorts) {
            Connection connection = attempt(route, PROBATION, failures);
            if (connection != null) {
                return connection;
            }
        }
        ConnectException all = new ConnectException("Cannot connect: " + failures);
        all.initCause(failures.get(0).cause());
        failures.stream().skip(1).map(Failure::cause).forEach(all::addSuppressed);
        throw all;
    }

    private List<Route> resolve(Endpoint endpoint, List<Failure> failures) {
        List<Route> routes = new ArrayList<>();
        try {
            for (InetAddress address : settings.resolver().resolve(endpoint.host())) {
                routes.add(new Route(endpoint, new InetSocketAddress(address, endpoint.port())));
            }
            if (routes.isEmpty()) {
                throw new UnknownHostException(endpoint.host());
            }
        } catch (IOException | RuntimeException e) {
            failures.add(new Failure(endpoint, e));
        }
        return routes;
    }

    private @Nullable Connection attempt(Route route, long probation, List<Failure> failures) {
        try {
            Connection connection = open(route, probation);
            if (probation > 0) {
                failedAt.remove(route.address());
            }
            return connection;
        } catch (Exception e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            failedAt.put(route.address(), clock.nanoTime());
            failures.add(new Failure(route.endpoint(), e));
            return null;
        }
    }

    private Connection open(Route route, long probation) throws Exception {
        long start = System.nanoTime();
        TcpTransport tcp = new TcpTransport(route.endpoint().toString());
        try {
            tcp.connect(route.address(), settings.connectTimeout());
            SSLContext tls = settings.tls();
            Transport transport = tls == null ? tcp : secure(tcp, tls, route.endpoint(), start);
            Connection connection = new Connection(transport, route.address(), penaltyWhileYoung(route.address()));
            Lifecycle.Action<PooledSocket> handshake = settings.handshake();
            if (handshake != null
                    && !converse(connection, socket -> {
                        handshake.accept(socket);
                        return true;
                    })) {
                throw new ProtocolException("The handshake hook left bytes unread, or ignored a failed read or write");
            }
            connection.requireQuietFor(probation);
            return connection;
        } catch (Throwable failure) {
            try (tcp) {
                throw failure;
            }
        }
    }

    private Transport secure(Transport tcp, SSLContext context, Endpoint endpoint, long start) throws IOException {
        SSLEngine engine = context.createSSLEngine(endpoint.host(), endpoint.port());
        engine.setUseClientMode(true);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        settings.tlsParameters().accept(parameters);
        engine.setSSLParameters(parameters);
        TlsTransport tls = new TlsTransport(tcp, engine);
        tls.handshake(start, settings.connectTimeout());
        return tls;
    }

    private Runnable penaltyWhileYoung(InetSocketAddress address) {
        long born = clock.nanoTime();
        return () -> {
            long now = clock.nanoTime();
            if (now - born < INFANCY) {
                failedAt.put(address, now);
            }
        };
    }

    private boolean isAlive(Connection connection) throws Exception {
        Lifecycle.Check<PooledSocket> heartbeat = settings.heartbeat();
        return connection.isQuiet() && (heartbeat == null || converse(connection, heartbeat));
    }

    /** Gives a hook a socket that works only until it returns. True if the hook says so and left the socket clean. */
    private boolean converse(Connection connection, Lifecycle.Check<PooledSocket> hook) throws Exception {
        PooledSocket socket = new PooledSocket(connection, settings.readTimeout(), null, null);
        try (socket) {
            if (!hook.test(socket)) {
                return false;
            }
            socket.done();
        }
        return socket.wasKept();
    }

    private record Route(Endpoint endpoint, InetSocketAddress address) {}

    private record Failure(Endpoint endpoint, Exception cause) {
        @Override
        public String toString() {
            return endpoint + " (" + cause + ")";
        }
    }
}
