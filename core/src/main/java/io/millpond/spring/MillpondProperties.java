package io.millpond.spring;

import io.millpond.PoolConfig;
import io.millpond.jdbc.MillpondDataSource;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Binder;

/** The settings under {@code spring.datasource.millpond}. Those that are absent leave the data source as it is. */
final class MillpondProperties {
    static final String PREFIX = "spring.datasource.millpond";

    private static final String DRIVER_PROPERTIES = "driver-properties";
    private static final String SHUTDOWN_TIMEOUT = "shutdown-timeout";
    private static final Duration DEFAULT_SHUTDOWN_TIMEOUT = Duration.ofSeconds(30);

    private static final List<String> POOL_KEYS =
            PoolConfig.settingNames().stream().map(Keys::dashed).toList();
    private static final List<String> JDBC_KEYS = List.of(
            "auto-commit",
            "read-only",
            "transaction-isolation",
            "catalog",
            "schema",
            "init-sql",
            "reset-sql",
            "check-sql",
            "io-timeout",
            DRIVER_PROPERTIES,
            SHUTDOWN_TIMEOUT);

    private final Binder binder;

    MillpondProperties(Binder binder) {
        this.binder = binder;
    }

    static List<String> keys() {
        return Stream.concat(POOL_KEYS.stream(), JDBC_KEYS.stream()).toList();
    }

    boolean configuresAPool() {
        return Keys.under(binder, PREFIX).keySet().stream()
                .anyMatch(key -> !Keys.plain(key).equals(Keys.plain(SHUTDOWN_TIMEOUT)));
    }

    Duration shutdownTimeout() {
        Duration timeout = duration(SHUTDOWN_TIMEOUT).orElse(DEFAULT_SHUTDOWN_TIMEOUT);
        if (timeout.isNegative()) {
            throw new IllegalArgumentException(PREFIX + "." + SHUTDOWN_TIMEOUT + " must not be negative");
        }
        return timeout;
    }

    void applyTo(MillpondDataSource pool) {
        Keys.under(binder, PREFIX).keySet().forEach(MillpondProperties::requireKnown);
        try {
            applyPoolSettings(pool);
            value("auto-commit", Boolean.class).ifPresent(pool::setAutoCommit);
            value("read-only", Boolean.class).ifPresent(pool::setReadOnly);
            text("transaction-isolation").ifPresent(pool::setTransactionIsolation);
            text("catalog").ifPresent(pool::setCatalog);
            text("schema").ifPresent(pool::setSchema);
            text("init-sql").ifPresent(pool::setInitSql);
            text("reset-sql").ifPresent(pool::setResetSql);
            text("check-sql").ifPresent(pool::setCheckSql);
            duration("io-timeout").ifPresent(pool::setIoTimeout);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("Under " + PREFIX + ": " + e.getMessage(), e);
        }
        Properties driverProperties = pool.getDriverProperties();
        driverProperties.putAll(Keys.under(binder, PREFIX + "." + DRIVER_PROPERTIES));
        if (!driverProperties.equals(pool.getDriverProperties())) {
            pool.setDriverProperties(driverProperties);
        }
    }

    private void applyPoolSettings(MillpondDataSource pool) {
        PoolConfig before = pool.getPoolConfig();
        PoolConfig.Builder config = before.toBuilder();
        Optional<String> bootsName = Optional.of(
                        binder.bind("spring.datasource.name", String.class).orElse(""))
                .filter(name -> !name.isBlank() && before.name().isEmpty());
        bootsName.ifPresent(config::name);
        List<String> given =
                POOL_KEYS.stream().filter(key -> text(key).isPresent()).toList();
        given.forEach(key -> config.set(key, text(key).orElseThrow()));
        // A bean that the application has already started takes no settings, not even the same ones.
        if (bootsName.isPresent() || !given.isEmpty()) {
            pool.setPoolConfig(config.build());
        }
    }

    private static void requireKnown(String key) {
        String plain = Keys.plain(key);
        boolean isDriverProperty =
                plain.startsWith(Keys.plain(DRIVER_PROPERTIES)) && !plain.equals(Keys.plain(DRIVER_PROPERTIES));
        if (!isDriverProperty && keys().stream().map(Keys::plain).noneMatch(plain::equals)) {
            throw new IllegalArgumentException(PREFIX + "." + key + " is not a setting. The url, username and password"
                    + " go directly under spring.datasource, and the settings here are " + String.join(", ", keys()));
        }
    }

    private Optional<Duration> duration(String key) {
        return text(key).map(text -> PoolConfig.parseDuration(PREFIX + "." + key, text));
    }

    private Optional<String> text(String key) {
        return value(key, String.class);
    }

    private <T> Optional<T> value(String key, Class<T> type) {
        return Optional.ofNullable(binder.bind(PREFIX + "." + key, type).orElse(null));
    }
}
