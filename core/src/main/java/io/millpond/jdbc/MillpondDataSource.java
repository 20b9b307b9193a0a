package io.millpond.jdbc;

import io.millpond.ForwardingPool;
import io.millpond.Lifecycle;
import io.millpond.ManagedPool;
import io.millpond.PoolConfig;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A pool of JDBC connections, as a bean that starts on first use.
 *
 * <p>Closing a connection closes its statements, rolls back, and restores what the borrower changed; if that cannot be
 * done the connection is replaced. From then on the connection and everything obtained from it refuse all calls.
 *
 * <p>Once the pool has started, every setter but {@link #setPassword} throws {@link IllegalStateException}. Reading the
 * name or the statistics does not start it. This class is thread-safe.
 */
public final class MillpondDataSource extends ForwardingPool implements DataSource {
    private final ConnectionSettings settings = new ConnectionSettings();
    private final LazyPool lazyPool = new LazyPool(settings);

    /** Makes a data source with no settings, and no connections yet. */
    public MillpondDataSource() {}

    /**
     * Borrows a connection, waiting for up to {@code acquireTimeout}. If the pool has not started, that includes the
     * wait for its initial connections, and the start goes on after a timeout.
     *
     * @throws java.sql.SQLTransientConnectionException if the wait times out, too many callers wait, or no connection
     *     can be made. The driver's exception, if any, is among the causes.
     * @throws SQLException if the settings are wrong, the pool is closed, or the thread is interrupted, in which case
     *     its flag stays set
     */
    @Override
    public Connection getConnection() throws SQLException {
        return ConnectionGuard.over(lazyPool.acquire());
    }

    /** Not supported: all of a pool's connections are one user's. */
    @Override
    public Connection getConnection(String username, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException("A pool serves one user; make a MillpondDataSource for each");
    }

    /**
     * Starts the pool now, if it has not started, and waits for its {@code initialSize} connections, even past {@code
     * acquireTimeout}.
     *
     * @throws SQLException if the settings are wrong or no connection can be made. The start can be tried again.
     */
    public void start() throws SQLException {
        lazyPool.open();
    }

    /**
     * The default rule for {@link #setEvictOn}.
     *
     * @param failure what a driver threw
     * @return whether its class or SQLState, or that of an exception chained to it, says that the connection is lost
     */
    public static boolean isFatal(SQLException failure) {
        return SqlFailures.isFatal(failure);
    }

    /** Sets the pool's sizes, timeouts and name. */
    public void setPoolConfig(PoolConfig poolConfig) {
        lazyPool.setConfig(Objects.requireNonNull(poolConfig, "poolConfig"));
    }

    /** {@return the pool's current settings, resizes included} */
    public PoolConfig getPoolConfig() {
        return lazyPool.config();
    }

    /** Sets where to connect. Either this or {@link #setDataSource} is needed. */
    public void setUrl(@Nullable String url) {
        lazyPool.configure("url", () -> settings.url = unlessBlank(url));
    }

    /** {@return the JDBC URL, or null} */
    public @Nullable String getUrl() {
        return settings.url;
    }

    /** Names the driver. Unless set, {@link java.sql.DriverManager} finds it from the URL. */
    public void setDriverClassName(@Nullable String driverClassName) {
        lazyPool.configure("driverClassName", () -> settings.driverClassName = unlessBlank(driverClassName));
    }

    /** {@return the class name, or null} */
    public @Nullable String getDriverClassName() {
        return settings.driverClassName;
    }

    /** Sets properties for the driver, which are copied. */
    public void setDriverProperties(Properties driverProperties) {
        lazyPool.configure("driverProperties", () -> settings.driverProperties = Setting.copyOf(driverProperties));
    }

    /** {@return the properties} */
    public Properties getDriverProperties() {
        return Setting.copyOf(settings.driverProperties);
    }

    /** Takes connections from another data source, in place of a URL. If it has no login timeout it is given one. */
    public void setDataSource(@Nullable DataSource dataSource) {
        lazyPool.configure("dataSource", () -> settings.dataSource = dataSource);
    }

    /** {@return an unpooled data source, or null} */
    public @Nullable DataSource getDataSource() {
        return settings.dataSource;
    }

    /** Sets the user. To change it while running, use {@link #setCredentialsSupplier}. */
    public void setUsername(@Nullable String username) {
        lazyPool.configure("username", () -> settings.username = username);
    }

    /** {@return the user name, or null} */
    public @Nullable String getUsername() {
        return settings.username;
    }

    /** Sets the password. This also works after the start, for the connections made from then on. */
    public void setPassword(@Nullable String password) {
        if (settings.credentialsSupplier == null) {
            settings.password = password;
        } else {
            lazyPool.configure("password", () -> settings.password = password);
        }
    }

    /** {@return the password, or null} */
    public @Nullable String getPassword() {
        return settings.password;
    }

    /** Has the user and password read on every connect, in place of fixed ones. Workers call it, several at once. */
    public void setCredentialsSupplier(@Nullable Supplier<Credentials> credentialsSupplier) {
        lazyPool.configure("credentialsSupplier", () -> settings.credentialsSupplier = credentialsSupplier);
    }

    /** {@return the source of credentials, or null} */
    public @Nullable Supplier<Credentials> getCredentialsSupplier() {
        return settings.credentialsSupplier;
    }

    /** Sets the auto-commit mode in which connections are lent. Unless set it is the driver's, which is normally on. */
    public void setAutoCommit(boolean autoCommit) {
        lazyPool.configure("autoCommit", () -> settings.autoCommit = autoCommit);
    }

    /** {@return false if auto-commit is to be turned off} */
    public boolean isAutoCommit() {
        return !Boolean.FALSE.equals(settings.autoCommit);
    }

    /** Sets whether connections are lent read-only. Unless set it is the driver's choice. */
    public void setReadOnly(boolean readOnly) {
        lazyPool.configure("readOnly", () -> settings.readOnly = readOnly);
    }

    /** {@return true if connections are to be made read-only} */
    public boolean isReadOnly() {
        return Boolean.TRUE.equals(settings.readOnly);
    }

    /**
     * Sets the isolation level at which connections are lent.
     *
     * @param level a name such as {@code read-committed} or {@code TRANSACTION_SERIALIZABLE}, or null for the server's
     * @throws IllegalArgumentException if there is no such level
     */
    public void setTransactionIsolation(@Nullable String level) {
        Isolation isolation = level == null || level.isBlank() ? null : Isolation.parse(level);
        lazyPool.configure("transactionIsolation", () -> settings.isolation = isolation);
    }

    /**
     * Sets the isolation level at which connections are lent.
     *
     * @param level a constant such as {@link Connection#TRANSACTION_SERIALIZABLE}
     * @throws IllegalArgumentException if there is no such level
     */
    public void setTransactionIsolation(int level) {
        setTransactionIsolation(Integer.toString(level));
    }

    /** {@return the level's name, such as {@code TRANSACTION_SERIALIZABLE}, or null for the server's} */
    public @Nullable String getTransactionIsolation() {
        return settings.isolation == null ? null : "TRANSACTION_" + settings.isolation;
    }

    /** Sets the catalog in which connections are lent. */
    public void setCatalog(@Nullable String catalog) {
        lazyPool.configure("catalog", () -> settings.catalog = unlessBlank(catalog));
    }

    /** {@return the catalog, or null for the server's choice} */
    public @Nullable String getCatalog() {
        return settings.catalog;
    }

    /** Sets the schema in which connections are lent. */
    public void setSchema(@Nullable String schema) {
        lazyPool.configure("schema", () -> settings.schema = unlessBlank(schema));
    }

    /** {@return the schema, or null for the server's choice} */
    public @Nullable String getSchema() {
        return settings.schema;
    }

    /** Sets SQL to run and commit on each new connection. What it sets is part of the state that is restored. */
    public void setInitSql(@Nullable String initSql) {
        lazyPool.configure("initSql", () -> settings.initSql = unlessBlank(initSql));
    }

    /** {@return the SQL, or null} */
    public @Nullable String getInitSql() {
        return settings.initSql;
    }

    /**
     * Sets SQL that undoes whatever borrowers do to a session, such as PostgreSQL's {@code DISCARD ALL}. It runs only
     * after a loan that changed the session, and the defaults and init SQL are then applied again. Without it such a
     * connection is replaced.
     */
    public void setResetSql(@Nullable String resetSql) {
        lazyPool.configure("resetSql", () -> settings.resetSql = unlessBlank(resetSql));
    }

    /** {@return the SQL, or null} */
    public @Nullable String getResetSql() {
        return settings.resetSql;
    }

    /** Checks connections with this SQL instead of {@link Connection#isValid}. */
    public void setCheckSql(@Nullable String checkSql) {
        lazyPool.configure("checkSql", () -> settings.checkSql = unlessBlank(checkSql));
    }

    /** {@return SQL that must not fail, or null} */
    public @Nullable String getCheckSql() {
        return settings.checkSql;
    }

    /**
     * Checks connections with this code instead of {@link Connection#isValid}. It is given the driver's own
     * connection, and must leave its settings as they are.
     */
    public void setCheck(Lifecycle.@Nullable Check<Connection> check) {
        lazyPool.configure("check", () -> settings.check = check);
    }

    /** {@return the check, or null} */
    public Lifecycle.@Nullable Check<Connection> getCheck() {
        return settings.check;
    }

    /** Sets which exceptions have a connection destroyed when its loan ends. The default is {@link #isFatal}. */
    public void setEvictOn(Predicate<SQLException> evictOn) {
        lazyPool.configure("evictOn", () -> settings.evictOn = Objects.requireNonNull(evictOn, "evictOn"));
    }

    /** {@return the rule, which is true to destroy} */
    public Predicate<SQLException> getEvictOn() {
        return settings.evictOn;
    }

    /**
     * Limits how long the pool waits for the server when it connects, checks, cleans up and closes. Borrowers' own
     * calls are not limited.
     *
     * @param ioTimeout from 1 ms to 24 days; 10 seconds unless set
     * @throws IllegalArgumentException if it is out of that range
     */
    public void setIoTimeout(Duration ioTimeout) {
        if (ioTimeout.compareTo(Duration.ofMillis(1)) < 0 || ioTimeout.compareTo(Duration.ofDays(24)) > 0) {
            throw new IllegalArgumentException("ioTimeout must be from 1 ms to 24 days, not " + ioTimeout);
        }
        lazyPool.configure("ioTimeout", () -> settings.ioTimeout = ioTimeout);
    }

    /** {@return how long the pool waits for the server in its own calls} */
    public Duration getIoTimeout() {
        return settings.ioTimeout;
    }

    /** Sets {@link #setIoTimeout ioTimeout} in seconds, or with zero puts back its default. */
    @Override
    public void setLoginTimeout(int seconds) {
        setIoTimeout(seconds == 0 ? ConnectionSettings.DEFAULT_IO_TIMEOUT : Duration.ofSeconds(seconds));
    }

    /** Returns {@link #getIoTimeout ioTimeout} in seconds, rounded up. */
    @Override
    public int getLoginTimeout() {
        return settings.timeoutSeconds();
    }

    /** Accepts only null: the pool logs through {@link System.Logger}. */
    @Override
    public void setLogWriter(@Nullable PrintWriter writer) throws SQLException {
        if (writer != null) {
            throw logsElsewhere();
        }
    }

    /** Returns null: the pool logs through {@link System.Logger}. */
    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    /** Not supported: the pool logs through {@link System.Logger}. */
    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw logsElsewhere();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        if (type.isInstance(this)) {
            return type.cast(this);
        }
        DataSource source = settings.dataSource;
        if (source == null) {
            throw new SQLException("A MillpondDataSource is not a wrapper for " + type.getName());
        }
        return source.unwrap(type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        return type.isInstance(this) || (settings.dataSource != null && settings.dataSource.isWrapperFor(type));
    }

    @Override
    protected ManagedPool delegate() {
        return lazyPool;
    }

    private static SQLFeatureNotSupportedException logsElsewhere() {
        return new SQLFeatureNotSupportedException("Millpond logs through System.Logger");
    }

    private static @Nullable String unlessBlank(@Nullable String text) {
        return text == null || text.isBlank() ? null : text.strip();
    }
}
