package io.millpond.micrometer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.millpond.ForwardingPool;
import io.millpond.Lease;
import io.millpond.Lifecycle;
import io.millpond.ManagedPool;
import io.millpond.Pool;
import io.millpond.PoolConfig;
import io.millpond.PoolRegistry;
import io.millpond.PoolStats;
import io.millpond.PoolTimeoutException;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PoolMetricsTest {
    private static final Lifecycle<Object> OBJECTS = Lifecycle.of(Object::new, object -> {});

    private final AtomicLong now = new AtomicLong();
    private final MockClock meterClock = new MockClock();
    private final PrometheusMeterRegistry meters =
            new PrometheusMeterRegistry(PrometheusConfig.DEFAULT, new PrometheusRegistry(), meterClock);
    private HttpServer endpoint;

    @BeforeEach
    void startEndpoint() throws IOException {
        meters.throwExceptionOnRegistrationFailure();
        endpoint = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        endpoint.createContext("/metrics", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                meters.scrape(exchange.getResponseBody());
            }
        });
        endpoint.start();
    }

    @AfterEach
    void stopEndpoint() {
        endpoint.stop(0);
        meters.close();
    }

    @Test
    void aScrapeShowsSizesAndCounts() throws Exception {
        try (Pool<Object> pool = open("orders", 3)) {
            new PoolMetrics(pool).bindTo(meters);
            System.gc(); // Micrometer holds what it measures weakly.

            try (Lease<Object> lease = pool.acquire()) {
                assertThat(scrape())
                        .containsEntry("millpond_size{pool=\"orders\"}", 3.0)
                        .containsEntry("millpond_active{pool=\"orders\"}", 1.0)
                        .containsEntry("millpond_idle{pool=\"orders\"}", 2.0)
                        .containsEntry("millpond_max_size{pool=\"orders\"}", 3.0)
                        .containsEntry("millpond_healthy{pool=\"orders\"}", 1.0)
                        .containsEntry("millpond_loans_total{pool=\"orders\"}", 1.0)
                        .containsEntry("millpond_creations_total{pool=\"orders\"}", 3.0);

                pool.suspend();
                assertThatThrownBy(() -> pool.acquire(Duration.ZERO)).isInstanceOf(PoolTimeoutException.class);
                lease.invalidate();
            }
            pool.shutdown().get();

            assertThat(scrape())
                    .containsEntry("millpond_healthy{pool=\"orders\"}", 0.0)
                    .containsEntry("millpond_timeouts_total{pool=\"orders\"}", 1.0)
                    .containsEntry("millpond_destructions_total{pool=\"orders\",reason=\"invalidated\"}", 1.0)
                    .containsEntry("millpond_destructions_total{pool=\"orders\",reason=\"closed\"}", 2.0);
        }
    }

    @Test
    void waitsAreAlwaysTimedAndHoldsOnRequest() throws Exception {
        try (Pool<Object> plain = open("plain", 1);
                Pool<Object> timed =
                        Pool.open(OBJECTS, config("timed", 1).holdTiming(true).build())) {
            for (Pool<Object> pool : List.of(plain, timed)) {
                new PoolMetrics(pool).bindTo(meters);
                Lease<Object> held = pool.acquire();
                CompletableFuture<Lease<Object>> next = pool.acquireAsync();
                now.addAndGet(Duration.ofMillis(250).toNanos());
                held.close();
                next.get().close();
            }

            assertThat(scrape())
                    .containsEntry("millpond_waits_seconds_count{pool=\"plain\"}", 1.0)
                    .containsEntry("millpond_waits_seconds_sum{pool=\"plain\"}", 0.25)
                    .containsEntry("millpond_waits_longest_seconds{pool=\"plain\"}", 0.25)
                    .containsEntry("millpond_waits_within_total{le=\"0.1\",pool=\"plain\"}", 0.0)
                    .containsEntry("millpond_waits_within_total{le=\"1\",pool=\"plain\"}", 1.0)
                    .containsEntry("millpond_waits_within_total{le=\"+Inf\",pool=\"plain\"}", 1.0)
                    .containsEntry("millpond_holds_seconds_count{pool=\"plain\"}", 0.0)
                    .containsEntry("millpond_holds_seconds_count{pool=\"timed\"}", 2.0)
                    .containsEntry("millpond_holds_seconds_sum{pool=\"timed\"}", 0.25);
        }
    }

    @Test
    void eachScrapeTakesOneFreshSnapshot() throws Exception {
        AtomicInteger snapshots = new AtomicInteger();
        try (Pool<Object> pool = open("orders", 1)) {
            new PoolMetrics(new ForwardingPool() {
                        @Override
                        protected ManagedPool delegate() {
                            return pool;
                        }

                        @Override
                        public PoolStats stats() {
                            snapshots.incrementAndGet();
                            return super.stats();
                        }
                    })
                    .bindTo(meters);
            snapshots.set(0);

            for (int round = 1; round <= 3; round++) {
                pool.acquire().close();
                assertThat(scrape()).containsEntry("millpond_loans_total{pool=\"orders\"}", (double) round);
                assertThat(snapshots).hasValue(round);
            }
        }
    }

    @Test
    void aMeterReadOnItsOwnIsAtMostASecondOld() throws Exception {
        try (Pool<Object> pool = open("orders", 1)) {
            new PoolMetrics(pool).bindTo(meters);
            assertThat(meters.get("millpond.idle").gauge().value()).isEqualTo(1);

            try (Lease<Object> lease = pool.acquire()) {
                meterClock.addSeconds(1);
                assertThat(meters.get("millpond.active").gauge().value()).isEqualTo(1);
            }
        }
    }

    @Test
    void metersComeAndGoWithARegistrysPools() throws Exception {
        try (PoolRegistry pools = new PoolRegistry();
                PoolMetrics metrics = new PoolMetrics(pools)) {
            pools.register(open("early", 1));
            metrics.bindTo(meters);
            pools.getOrCreate("late", name -> open(name, 2));
            assertThat(scrape())
                    .containsEntry("millpond_size{pool=\"early\"}", 1.0)
                    .containsEntry("millpond_size{pool=\"late\"}", 2.0);

            pools.close("early");
            assertThat(scrape().keySet()).isNotEmpty().noneMatch(series -> series.contains("early"));

            pools.register("early", open("other", 3));
            assertThat(scrape()).containsEntry("millpond_size{pool=\"early\"}", 3.0);

            metrics.close();
            pools.register(open("unseen", 1));
            assertThat(scrape()).isEmpty();
            assertThatThrownBy(() -> metrics.bindTo(meters)).isInstanceOf(IllegalStateException.class);
        }
    }

    @Test
    void poolsOfOneNameEachHaveTheirOwnMeters() throws Exception {
        try (Pool<Object> first = open("twin", 1);
                Pool<Object> second = open("twin", 2);
                PoolMetrics firstMetrics = new PoolMetrics(first);
                PoolMetrics secondMetrics = new PoolMetrics(second)) {
            firstMetrics.bindTo(meters);
            firstMetrics.bindTo(meters);
            secondMetrics.bindTo(meters);
            assertThat(scrape()).containsEntry("millpond_size{pool=\"twin#2\"}", 2.0);

            secondMetrics.close();
            assertThat(scrape()).containsEntry("millpond_size{pool=\"twin\"}", 1.0);
            assertThat(meters.find("millpond.size").gauges()).hasSize(1);
        }
    }

    @Test
    void aNameStaysText() throws Exception {
        try (Pool<Object> pool = open("a\"} 9 \\", 1)) {
            new PoolMetrics(pool).bindTo(meters);
            assertThat(scrape()).containsEntry("millpond_size{pool=\"a\\\"} 9 \\\\\"}", 1.0);
        }
    }

    private Pool<Object> open(String name, int size) {
        return Pool.open(OBJECTS, config(name, size).build());
    }

    private PoolConfig.Builder config(String name, int size) {
        return PoolConfig.fixed(size).toBuilder().name(name).clock(now::get);
    }

    private Map<String, Double> scrape() throws Exception {
        InetSocketAddress address = endpoint.getAddress();
        URI uri =
                new URI("http", null, address.getAddress().getHostAddress(), address.getPort(), "/metrics", null, null);
        try (InputStream body = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return new String(body.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .collect(Collectors.toMap(
                            line -> line.substring(0, line.lastIndexOf(' ')),
                            line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1))));
        }
    }
}
