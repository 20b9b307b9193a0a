package io.millpond.socket;

import io.millpond.Lifecycle;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** What {@link SocketPool.Builder} collected, addresses aside. Times are in ns. */
record SocketSettings(
        long connectTimeout,
        long readTimeout,
        SocketPool.Resolver resolver,
        @Nullable SSLContext tls,
        Consumer<SSLParameters> tlsParameters,
        Lifecycle.@Nullable Action<PooledSocket> handshake,
        Lifecycle.@Nullable Check<PooledSocket> heartbeat) {}
