package io.millpond.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.millpond.PoolConfig;
import io.millpond.jdbc.MillpondDataSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class AutoConfigurationTest {
    private static final String KEY = "spring.datasource.millpond.";

    private final ApplicationContextRunner plain = new ApplicationContextRunner()
            .withConfiguration(
                    AutoConfigurations.of(DataSourceAutoConfiguration.class, MillpondAutoConfiguration.class))
            .withPropertyValues("spring.datasource.url=jdbc:h2:mem:settings");
    private final ApplicationContextRunner switched =
            plain.withPropertyValues("spring.datasource.type=io.millpond.jdbc.MillpondDataSource");

    @Test
    void appliesEveryKindOfSettingInAnySpelling() {
        switched.withPropertyValues(
                        "spring.datasource.name=orders",
                        KEY + "maxSize=7",
                        KEY + "acquire_timeout=PT2S",
                        KEY + "max-lifetime=never",
                        KEY + "auto-commit=FALSE",
                        KEY + "read-only=true",
                        KEY + "transaction-isolation=serializable",
                        KEY + "catalog=c",
                        KEY + "schema=s",
                        KEY + "init-sql=SET a = 1, b = 2",
                        KEY + "reset-sql=DISCARD ALL",
                        KEY + "check-sql=SELECT 1",
                        KEY + "io-timeout=3s",
                        KEY + "driver-properties.sslMode=verify",
                        KEY + "driver-properties.oracle.net.keepAlive=true")
                .run(context -> {
                    MillpondDataSource pool = (MillpondDataSource) context.getBean(DataSource.class);
                    assertThat(pool.name()).isEqualTo("orders");
                    assertThat(pool.getPoolConfig().maxSize()).isEqualTo(7);
                    assertThat(pool.getPoolConfig().acquireTimeout()).hasSeconds(2);
                    assertThat(pool.getPoolConfig().maxLifetime()).isEqualTo(PoolConfig.NEVER);
                    assertThat(pool)
                            .extracting("autoCommit", "readOnly", "transactionIsolation", "catalog", "schema")
                            .containsExactly(false, true, "TRANSACTION_SERIALIZABLE", "c", "s");
                    assertThat(pool)
                            .extracting("initSql", "resetSql", "checkSql", "ioTimeout")
                            .containsExactly("SET a = 1, b = 2", "DISCARD ALL", "SELECT 1", Duration.ofSeconds(3));
                    assertThat(pool.getDriverProperties())
                            .isEqualTo(Map.of("sslMode", "verify", "oracle.net.keepAlive", "true"));
                });
    }

    @Test
    void environmentVariablesOverrideFiles() {
        withEnvironment(Map.of("SPRING_DATASOURCE_MILLPOND_MAX_SIZE", "9", "SPRING_DATASOURCE_MILLPOND_MINIDLE", "2"))
                .withPropertyValues(KEY + "max-size=4")
                .run(context -> assertThat(((MillpondDataSource) context.getBean(DataSource.class)).getPoolConfig())
                        .extracting(PoolConfig::maxSize, PoolConfig::minIdle)
                        .containsExactly(9, 2));
    }

    @ParameterizedTest
    @CsvSource({
        "maximum-size=3, spring.datasource.millpond.maximum-size is not a setting",
        "acquire-timeout=3000, acquireTimeout needs a unit",
        "max-size=0, maxSize must be",
        "auto-commit=flase, auto-commit",
        "transaction-isolation=strict, transactionIsolation must be",
        "shutdown-timeout=-1s, shutdown-timeout must not be negative"
    })
    void aBadSettingFailsTheStartByName(String setting, String message) {
        switched.withPropertyValues(KEY + setting)
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining(message));
    }

    @Test
    void hikariLeftoversFailTheStartAndNameTheirReplacements() {
        withEnvironment(Map.of("SPRING_DATASOURCE_HIKARI_MAXIMUM_POOL_SIZE", "9"))
                .withPropertyValues(
                        "spring.datasource.hikari.autoCommit=false",
                        "spring.datasource.hikari.data-source-properties.password=hunter2",
                        "spring.datasource.hikari.thread-factory=x")
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll(
                                "autoCommit: use " + KEY + "auto-commit",
                                "use " + KEY + "max-size",
                                "use " + KEY + "driver-properties",
                                "thread-factory: remove it")
                        .hasMessageNotContaining("hunter2"));
    }

    @Test
    void withoutTheSwitchHikariIsLeftAlone() {
        plain.withPropertyValues("spring.datasource.hikari.auto-commit=false")
                .run(context -> assertThat(
                                context.getBean(HikariDataSource.class).isAutoCommit())
                        .isFalse());
    }

    @Test
    void metricsSeeThroughALazyProxyAndDoNotStartThePool() {
        switched.withPropertyValues("spring.datasource.connection-fetch=lazy", KEY + "max-size=7")
                .run(context -> {
                    SimpleMeterRegistry meters = new SimpleMeterRegistry();
                    context.getBean(MeterBinder.class).bindTo(meters);
                    assertThat(meters.get("millpond.max.size").gauge().value()).isEqualTo(7);
                    assertThat(meters.get("millpond.size").gauge().value()).isZero();
                });
    }

    @Test
    void aShortAcquireTimeoutDoesNotApplyToTheFirstConnects() {
        switched.withPropertyValues(KEY + "acquire-timeout=1ms", KEY + "validate-after-idle=never")
                .run(context -> {
                    MillpondDataSource pool = (MillpondDataSource) context.getBean(DataSource.class);
                    assertThat(pool.stats().idle()).isEqualTo(5);
                    pool.getConnection().close();
                });
    }

    @Test
    void anEarlyStartThatFailsLeavesTheApplicationRunning() {
        switched.withPropertyValues(KEY + "acquire-timeout=1ms", KEY + "init-sql=NOT SQL")
                .run(context -> {
                    MillpondDataSource pool = (MillpondDataSource) context.getBean(DataSource.class);
                    assertThat(pool.stats().created()).isZero();
                    pool.setInitSql(null);
                    pool.start();
                });
    }

    @Test
    void worksWithoutMicrometer() {
        switched.withClassLoader(new FilteredClassLoader("io.micrometer"))
                .run(context ->
                        assertThat(context).hasSingleBean(DataSource.class).doesNotHaveBean("millpondMeterBinder"));
    }

    @Test
    void anApplicationsOwnStartedBeanIsKeptAndClosed() throws Exception {
        MillpondDataSource own = new MillpondDataSource();
        own.setUrl("jdbc:h2:mem:own");
        own.start();
        plain.withBean("dataSource", DataSource.class, () -> own)
                .run(context -> assertThat(context).hasNotFailed());
        assertThat(own.stats().closed()).isTrue();
    }

    @Test
    void editorsAreToldOfExactlyTheSettingsThatExist() throws IOException {
        String metadata = Files.readString(Path.of("src/main/resources/META-INF/spring-configuration-metadata.json"));
        assertThat(Pattern.compile(Pattern.quote(KEY) + "([\\w-]+)\", \"type\"")
                        .matcher(metadata)
                        .results()
                        .map(name -> name.group(1)))
                .containsExactlyInAnyOrderElementsOf(MillpondProperties.keys());
    }

    private ApplicationContextRunner withEnvironment(Map<String, Object> variables) {
        return switched.withInitializer(context -> context.getEnvironment()
                .getPropertySources()
                .addFirst(new SystemEnvironmentPropertySource(
                        "test-" + StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME, variables)));
    }
}
