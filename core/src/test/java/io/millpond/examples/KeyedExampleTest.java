package io.millpond.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.millpond.KeyedPool;
import io.millpond.Lease;
import io.millpond.Lifecycle;
import io.millpond.Pool;
import io.millpond.PoolConfig;
import io.millpond.PoolRegistry;
import io.millpond.socket.LineServer;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The examples in docs/keyed.md. */
class KeyedExampleTest {
    @AutoClose
    private final LineServer london = new LineServer();

    @AutoClose
    private final LineServer tokyo = new LineServer();

    private final Map<String, Integer> ports = Map.of("london", london.port(), "tokyo", tokyo.port());
    private final String order = "BUY 100 ACME";

    KeyedExampleTest() throws Exception {}

    private Conn connectTo(String venue) throws Exception {
        return new Conn(ports.get(venue));
    }

    @Test
    void eachKeyHasItsOwnConnections() throws Exception {
        Function<String, Lifecycle<Conn>> lifecycles =
                venue -> Lifecycle.of(() -> connectTo(venue)).validate(Conn::ping);
        PoolConfig perVenue = PoolConfig.builder().maxSize(8).minIdle(1).build();
        KeyedPool<String, Conn> venues = KeyedPool.open(lifecycles, perVenue, 100);

        try (Lease<Conn> lease = venues.acquire("london")) {
            lease.get().send(order);
        }

        try (venues) {
            assertThat(venues.use("london", Conn::port)).isEqualTo(london.port());
            assertThat(venues.use("tokyo", Conn::port)).isEqualTo(tokyo.port());
            assertThat(venues.stats("london").acquired()).isEqualTo(2);
            assertThat(venues.keyCount()).isEqualTo(2);
        }
    }

    @Test
    void settingsByKey() throws Exception {
        Function<String, Lifecycle<Conn>> lifecycles = venue -> Lifecycle.of(() -> connectTo(venue));

        Function<String, PoolConfig> configs = venue -> PoolConfig.builder()
                .name("venue-" + venue)
                .maxSize(venue.equals("london") ? 32 : 4)
                .build();
        KeyedPool<String, Conn> venues = KeyedPool.open(lifecycles, configs, 100);

        try (venues) {
            venues.acquire("london").close();
            venues.acquire("tokyo").close();
            assertThat(venues.stats("london").maxSize()).isEqualTo(32);
            assertThat(venues.stats("tokyo").maxSize()).isEqualTo(4);
            assertThat(venues.stats("tokyo").name()).isEqualTo("venue-tokyo");
        }
    }

    @Test
    void namedPools() throws Exception {
        Lifecycle<Conn> lifecycle = Lifecycle.of(() -> connectTo("london"));

        PoolRegistry registry = new PoolRegistry();
        registry.register(
                Pool.open(lifecycle, PoolConfig.builder().name("orders").build()));

        Pool<Conn> orders = registry.get("orders");
        Pool<Conn> quotes = registry.getOrCreate(
                "quotes",
                name -> Pool.open(lifecycle, PoolConfig.builder().name(name).build()));

        assertThat(registry.pools()).isEqualTo(Map.of("orders", orders, "quotes", quotes));
        assertThatIllegalArgumentException().isThrownBy(() -> registry.register("orders", quotes));

        registry.close(Duration.ofSeconds(10));

        assertThat(orders.stats().closed()).isTrue();
        assertThat(quotes.stats().closed()).isTrue();
    }
}
