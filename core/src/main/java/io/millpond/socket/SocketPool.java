package io.millpond.socket;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.millpond.ForwardingPool;
import io.millpond.Lifecycle;
import io.millpond.ManagedPool;
import io.millpond.Pool;
import io.millpond.PoolConfig;
import java.io.IOException;
import java.net.InetAddress;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * A pool of TCP or TLS connections to one service, for protocols of requests and replies.
 *
 * <p>Before each loan it looks, without a round trip, whether the peer has closed the connection or sent stray bytes.
 * Only a socket marked {@link PooledSocket#done()} is reused, so a reply that one borrower abandoned never reaches the
 * next. Waiting, timeouts and shutdown are those of {@link Pool}.
 */
public final class SocketPool extends ForwardingPool {
    private final Pool<Connection> pool;
    private final SocketLender lender;

    private SocketPool(List<Endpoint> endpoints, SocketSettings settings, PoolConfig config) {
        this.pool = Pool.open(new Connector(endpoints, settings, config.clock()).lifecycle(), config);
        this.lender = new SocketLender(pool.name(), config, settings);
    }

    /**
     * Opens a pool of plain TCP connections with the {@linkplain Builder builder's} defaults.
     *
     * @throws io.millpond.PoolUnavailableException if {@code initialSize} is above zero and no connection can be made
     */
    public static SocketPool open(String host, int port, PoolConfig config) {
        return builder().address(host, port).open(config);
    }

    /** Returns a builder for TLS, timeouts, hooks, fail-over and keyed pools. */
    public static Builder builder() {
        return new Builder();
    }

    /** Borrows a socket, waiting up to the pool's {@code acquireTimeout}. Fails as {@link Pool#acquire()} does. */
    public PooledSocket acquire() throws InterruptedException {
        return acquire(lender.acquireTimeout());
    }

    /** Borrows a socket. The timeout includes the time taken to replace dead connections. */
    public PooledSocket acquire(Duration timeout) throws InterruptedException {
        return lender.acquire(pool::acquire, timeout);
    }

    /** Borrows a socket without waiting. Returns null, and starts growth, when none is free. */
    public @Nullable PooledSocket tryAcquire() {
        return lender.tryAcquire(pool::tryAcquire);
    }

    /** Runs one whole exchange. The socket is marked done if the work returns, and closed for good if it throws. */
    public <R extends @Nullable Object, X extends Exception> R use(Pool.Work<PooledSocket, R, X> work)
            throws X, InterruptedException {
        return SocketLender.use(acquire(), work);
    }

    /** As {@link #use(Pool.Work)}, waiting up to the given time for a socket. */
    public <R extends @Nullable Object, X extends Exception> R use(Duration timeout, Pool.Work<PooledSocket, R, X> work)
            throws X, InterruptedException {
        return SocketLender.use(acquire(timeout), work);
    }

    @Override
    protected ManagedPool delegate() {
        return pool;
    }

    /** Finds the addresses of a host. It runs on a worker, for every connect. */
    @FunctionalInterface
    public interface Resolver {
        /** Returns the host's addresses, in the order to try them. */
        List<InetAddress> resolve(String host) throws IOException;
    }

    /** Settings for a {@link SocketPool} or a {@link KeyedSocketPool}. A bad one is refused by name. */
    public static final class Builder {
        private final List<Endpoint> endpoints = new ArrayList<>();
        private long connectTimeout = SECONDS.toNanos(2);
        private long readTimeout = SECONDS.toNanos(10);
        private Resolver resolver = host -> List.of(InetAddress.getAllByName(host));
        private @Nullable SSLContext tls;
        private Consumer<SSLParameters> tlsParameters = unchanged -> {};
        private Lifecycle.@Nullable Action<PooledSocket> handshake;
        private Lifecycle.@Nullable Check<PooledSocket> heartbeat;

        private Builder() {}

        /** Adds an address. Each connect tries them in the order given, but one that has just failed goes last. */
        public Builder address(String host, int port) {
            endpoints.add(new Endpoint(host, port).checked());
            return this;
        }

        /** Sets the time allowed for each address to connect, TLS handshake included. The default is 2 s. */
        public Builder connectTimeout(Duration timeout) {
            connectTimeout = positiveNanos("connectTimeout", timeout);
            return this;
        }

        /**
         * Sets how long a read waits for a byte, and a write for the peer to take one. The default is 10 s, and {@link
         * PoolConfig#NEVER} turns it off.
         */
        public Builder readTimeout(Duration timeout) {
            readTimeout = positiveNanos("readTimeout", timeout);
            return this;
        }

        /** Replaces the JDK's name service, which keeps its answers for {@code networkaddress.cache.ttl}. */
        public Builder resolver(Resolver resolver) {
            this.resolver = Objects.requireNonNull(resolver, "resolver");
            return this;
        }

        /** Turns on TLS with the JVM's default context. The certificate must name the host. */
        public Builder tls() {
            try {
                return tls(SSLContext.getDefault());
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException("The JVM's default TLS context cannot be loaded", e);
            }
        }

        /** Turns on TLS with this context's trust and client keys. The certificate must name the host. */
        public Builder tls(SSLContext context) {
            return tls(context, unchanged -> {});
        }

        /** As {@link #tls(SSLContext)}, and lets the caller adjust each connection's protocols, ciphers, SNI or ALPN. */
        public Builder tls(SSLContext context, Consumer<SSLParameters> adjust) {
            tls = Objects.requireNonNull(context, "context");
            tlsParameters = Objects.requireNonNull(adjust, "adjust");
            return this;
        }

        /**
         * Sets a hook that reads the greeting or logs in. It runs on a worker, once for each new connection. If it
         * throws or leaves bytes unread, the connect has failed.
         */
        public Builder handshake(Lifecycle.Action<PooledSocket> hook) {
            handshake = Objects.requireNonNull(hook, "handshake");
            return this;
        }

        /**
         * Sets a round trip that finds a peer gone silent. It is the pool's validator, so it runs each {@code keepalive}
         * and after {@code validateAfterIdle}. If it throws or returns false, the connection is replaced.
         */
        public Builder heartbeat(Lifecycle.Check<PooledSocket> hook) {
            heartbeat = Objects.requireNonNull(hook, "heartbeat");
            return this;
        }

        /**
         * Opens the pool. It connects {@code initialSize} times before it returns; with zero it connects on demand.
         *
         * @throws IllegalArgumentException if no address was given
         * @throws io.millpond.PoolUnavailableException if none of the initial connections can be made
         */
        public SocketPool open(PoolConfig config) {
            if (endpoints.isEmpty()) {
                throw new IllegalArgumentException("address is not set: call address(host, port) before open");
            }
            return new SocketPool(endpoints, settings(), withoutRepeatedCheck(config));
        }

        /**
         * Opens a pool for each address that callers ask for, with at most {@code maxTotal} connections in all.
         *
         * @throws IllegalArgumentException if an address was given here
         */
        public KeyedSocketPool openKeyed(PoolConfig perAddress, int maxTotal) {
            if (!endpoints.isEmpty()) {
                throw new IllegalArgumentException("address must not be set: a keyed pool takes one with each call");
            }
            return new KeyedSocketPool(settings(), withoutRepeatedCheck(perAddress), maxTotal);
        }

        static long positiveNanos(String setting, Duration time) {
            if (Objects.requireNonNull(time, setting).isNegative() || time.isZero()) {
                throw new IllegalArgumentException(setting + " must be positive or PoolConfig.NEVER, but is " + time);
            }
            return NANOSECONDS.convert(time);
        }

        private SocketSettings settings() {
            return new SocketSettings(connectTimeout, readTimeout, resolver, tls, tlsParameters, handshake, heartbeat);
        }

        /** With no heartbeat, the check after idleness would only repeat on a worker what every loan does anyway. */
        private PoolConfig withoutRepeatedCheck(PoolConfig config) {
            return heartbeat == null
                    ? config.toBuilder().validateAfterIdle(PoolConfig.NEVER).build()
                    : config;
        }
    }
}
