package io.millpond.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.micrometer.core.instrument.MeterRegistry;
import io.millpond.PoolStats;
import io.millpond.jdbc.MillpondDataSource;
import io.millpond.spring.shop.Shop;
import io.millpond.spring.shop.ShopApplication;
import io.millpond.testing.PostgresServer;
import java.sql.Connection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.DefaultResourceLoader;

/** A real application with JPA and Actuator, on PostgreSQL. */
@Timeout(180)
class BootApplicationTest {
    private static PostgresServer postgres;

    @BeforeAll
    static void startServer() {
        // Boot would take over this JVM's logging.
        System.setProperty(LoggingSystem.SYSTEM_PROPERTY, LoggingSystem.NONE);
        postgres = PostgresServer.start();
    }

    @AfterAll
    static void stopServer() {
        if (postgres != null) {
            postgres.close();
        }
    }

    @ParameterizedTest(name = "HikariCP visible: {0}")
    @ValueSource(booleans = {true, false})
    void theTypePropertyIsTheWholeSwitch(boolean withHikari) throws Exception {
        ClassLoader loader = withHikari ? getClass().getClassLoader() : new FilteredClassLoader("com.zaxxer");
        try (ConfigurableApplicationContext context = start(loader, withHikari)) {
            assertThat(DataSourceBuilder.findType(context.getClassLoader()) != null)
                    .isEqualTo(withHikari);
            MillpondDataSource pool = (MillpondDataSource) context.getBean(DataSource.class);
            Shop shop = context.getBean(Shop.class);

            // Hibernate's schema tool runs a SET, which costs its connection.
            while (pool.stats().destroying() > 0) {
                pause();
            }
            long replacedAtStart = pool.stats().destroyed();
            shop.buy("kettle", () -> {});
            assertThatIllegalStateException()
                    .isThrownBy(() -> shop.buy("yacht", () -> {
                        throw new IllegalStateException("declined");
                    }));
            assertThat(shop.receipts()).containsExactly("one kettle [new, paid]");
            assertThat(pool.stats())
                    .extracting(PoolStats::destroyed, PoolStats::destroying)
                    .containsExactly(replacedAtStart, 0);

            MeterRegistry meters = context.getBean(MeterRegistry.class);
            assertThat(meters.get("jdbc.connections.max").gauge().value()).isEqualTo(3);
            assertThat(meters.get("millpond.loans")
                            .tag("pool", "shop")
                            .functionCounter()
                            .count())
                    .isGreaterThanOrEqualTo(3);
            HealthIndicator health = context.getBean("dbHealthContributor", HealthIndicator.class);
            assertThat(health.health().getStatus()).isEqualTo(Status.UP);

            postgres.kill();
            assertThat(health.health().getStatus()).isEqualTo(Status.DOWN);
            postgres.restart();
            while (!health.health().getStatus().equals(Status.UP)) {
                pause();
            }
            pool.refresh();

            assertShutdownWaitsForALoan(context, pool);
        }
    }

    private static void assertShutdownWaitsForALoan(ConfigurableApplicationContext context, MillpondDataSource pool)
            throws Exception {
        CompletableFuture<Void> closing;
        try (Connection connection = pool.getConnection()) {
            closing = CompletableFuture.runAsync(context::close, task -> new Thread(task).start());
            while (!pool.stats().closed() || pool.stats().idle() > 0) {
                pause();
            }
            assertThat(connection.createStatement().execute("SELECT pg_sleep(0.05)"))
                    .isTrue();
            assertThat(closing).isNotDone();
        }
        closing.get();
        assertThat(pool.stats().destroyed()).isEqualTo(pool.stats().created());
    }

    /** The test's timeout bounds the loops that call this. */
    private static void pause() throws InterruptedException {
        LockSupport.parkNanos(1_000_000);
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    private static ConfigurableApplicationContext start(ClassLoader loader, boolean autoCommit) {
        return new SpringApplicationBuilder(new DefaultResourceLoader(loader), ShopApplication.class)
                .registerShutdownHook(false)
                .properties(
                        "spring.main.banner-mode=off",
                        "spring.jpa.hibernate.ddl-auto=create",
                        "spring.datasource.type=io.millpond.jdbc.MillpondDataSource",
                        "spring.datasource.url=" + postgres.url(),
                        "spring.datasource.username=" + PostgresServer.USER,
                        "spring.datasource.password=" + PostgresServer.PASSWORD,
                        "spring.datasource.millpond.name=shop",
                        "spring.datasource.millpond.max-size=3",
                        "spring.datasource.millpond.fail-fast=true",
                        "spring.datasource.millpond.auto-commit=" + autoCommit)
                .run();
    }
}
