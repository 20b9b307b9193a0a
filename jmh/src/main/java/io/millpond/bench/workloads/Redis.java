package io.millpond.bench.workloads;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.millpond.bench.measure.Crowd;
import io.millpond.bench.measure.Figure;
import io.millpond.bench.measure.Figures;
import io.millpond.bench.measure.Usage;
import io.millpond.bench.pools.Contender;
import io.millpond.bench.pools.Lender;
import io.millpond.bench.pools.Spec;
import io.millpond.network.Certificate;
import io.millpond.testing.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import javax.net.ssl.SSLContext;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.IterationParams;
import redis.clients.jedis.commands.StringCommands;

/** A crowd sends {@code SET} to a real server on loopback. The times are of whole requests. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@SuppressWarnings("NullAway.Init") // JMH sets the state up
public class Redis {
    private static final Lender.Work<String> SET = (key, client) -> ((StringCommands) client).set(key, "value");

    @Param("MILLPOND_REDIS")
    Contender contender;

    @Param("10")
    int size;

    @Param("100")
    int callers;

    @Param("false")
    boolean tls;

    private RedisServer server;
    private String uri;

    @Setup
    public void startServer() throws Exception {
        server = tls ? startWithTls() : RedisServer.start();
        uri = (tls ? "rediss://" : "redis://") + server.host() + ":" + server.port();
    }

    /** The clients trust the server through this JVM's default context. */
    private static RedisServer startWithTls() throws IOException, GeneralSecurityException {
        SSLContext.setDefault(Certificate.context());
        Path folder = Files.createTempDirectory("millpond-bench");
        Path pem = Certificate.writePem(folder);
        try {
            return RedisServer.start(RedisServer.tlsOnly(pem));
        } finally {
            Files.delete(pem);
            Files.delete(folder);
        }
    }

    @Benchmark
    public void set(IterationParams iteration) throws Exception {
        try (Lender lender = contender.open(Spec.connectedTo(uri, size))) {
            new Crowd(callers)
                    .run(
                            Threads.PLATFORM,
                            () -> caller(lender.forThisThread()),
                            iteration.getTime().convertTo(NANOSECONDS));
            Figures.publish(Figure.LIVE_HEAP, (double) Usage.liveHeap());
        }
    }

    @TearDown
    public void stopServer() {
        server.close();
    }

    private static Crowd.Caller caller(Lender lender) {
        return () -> {
            lender.use(SET, "key");
            return System.nanoTime();
        };
    }
}
