package io.millpond.jdbc;

import io.millpond.Lifecycle;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What the setters of a data source collect. Null means unset. Only the password changes once the pool is open. */
final class ConnectionSettings {
    static final Duration DEFAULT_IO_TIMEOUT = Duration.ofSeconds(10);

    @Nullable
    String url;

    @Nullable
    String driverClassName;

    @Nullable
    DataSource dataSource;

    Properties driverProperties = new Properties();

    @Nullable
    String username;

    volatile @Nullable String password;

    @Nullable
    Supplier<Credentials> credentialsSupplier;

    @Nullable
    Boolean autoCommit;

    @Nullable
    Boolean readOnly;

    @Nullable
    Isolation isolation;

    @Nullable
    String catalog;

    @Nullable
    String schema;

    @Nullable
    String initSql;

    @Nullable
    String resetSql;

    @Nullable
    String checkSql;

    Lifecycle.@Nullable Check<Connection> check;

    Predicate<SQLException> evictOn = SqlFailures::isFatal;

    Duration ioTimeout = DEFAULT_IO_TIMEOUT;

    int timeoutMillis() {
        return (int) ioTimeout.toMillis();
    }

    /** Rounded up, since zero would mean no limit. */
    int timeoutSeconds() {
        return (int) ioTimeout.plusMillis(999).toSeconds();
    }
}
