package io.millpond.jdbc;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens physical connections, from a driver or from another data source, within a finite time where it can. */
final class Connector {
    private static final Pattern SCHEME = Pattern.compile("jdbc:\\w+:");

    /** With several hosts MySQL's driver makes connections of its own later, which would keep a login's timeout. */
    private static final Pattern MYSQL_WITH_ONE_HOST = Pattern.compile("jdbc:mysql://[^,/?]*(?:[/?].*)?");

    private static final String CONNECT_TIMEOUT = "connectTimeout";
    private static final String READ_TIMEOUT = "socketTimeout";

    private final Login login;
    private final boolean readTimeoutIsForLogin;

    private Connector(Login login, boolean readTimeoutIsForLogin) {
        this.login = login;
        this.readTimeoutIsForLogin = readTimeoutIsForLogin;
    }

    /** Checks the settings and finds the driver, without connecting. */
    static Connector of(ConnectionSettings settings) throws SQLException {
        if (settings.credentialsSupplier != null && (settings.username != null || settings.password != null)) {
            throw new SQLException("Set either credentialsSupplier or username and password, not both");
        }
        if (settings.dataSource != null) {
            return fromDataSource(settings.dataSource, settings);
        }
        if (settings.url == null) {
            throw new SQLException("Set url or dataSource before using a MillpondDataSource");
        }
        return fromDriver(settings.url, settings);
    }

    Connection connect(Credentials credentials) throws SQLException {
        Connection connection = login.connect(credentials);
        if (connection == null) {
            throw new SQLException("The driver returned no connection; check the url", SqlFailures.CANNOT_CONNECT);
        }
        return connection;
    }

    /** Whether a new connection's read timeout is the pool's doing, and must not apply to borrowers' queries. */
    boolean readTimeoutIsForLogin() {
        return readTimeoutIsForLogin;
    }

    private static Connector fromDataSource(DataSource source, ConnectionSettings settings) throws SQLException {
        if (settings.url != null || settings.driverClassName != null || !settings.driverProperties.isEmpty()) {
            throw new SQLException("With dataSource set, url, driverClassName and driverProperties would be ignored");
        }
        try {
            if (source.getLoginTimeout() == 0) {
                source.setLoginTimeout(settings.timeoutSeconds());
            }
        } catch (SQLException | UnsupportedOperationException unsupported) {
            // The pool's callTimeout still applies.
        }
        return new Connector(
                user -> user.username() == null && user.password() == null
                        ? source.getConnection()
                        : source.getConnection(user.username(), user.password()),
                false);
    }

    private static Connector fromDriver(String url, ConnectionSettings settings) throws SQLException {
        Driver driver = findDriver(url, settings.driverClassName);
        Properties shared = Setting.copyOf(settings.driverProperties);
        boolean postgres = url.startsWith("jdbc:postgresql:");
        int timeout = postgres ? settings.timeoutSeconds() : settings.timeoutMillis();
        if (postgres || url.startsWith("jdbc:mysql") || url.startsWith("jdbc:mariadb:")) {
            addUnlessSet(url, shared, CONNECT_TIMEOUT, timeout);
        }
        // These two drivers apply the connect timeout to TCP only, and would wait for ever on a silent server.
        boolean readTimeoutIsForLogin =
                (postgres || MYSQL_WITH_ONE_HOST.matcher(url).matches())
                        && addUnlessSet(url, shared, READ_TIMEOUT, timeout);
        return new Connector(user -> driver.connect(url, withCredentials(shared, user)), readTimeoutIsForLogin);
    }

    private static boolean addUnlessSet(String url, Properties properties, String name, int value) {
        boolean inUrl = url.toLowerCase(Locale.ROOT).contains(name.toLowerCase(Locale.ROOT) + "=");
        return !inUrl && properties.putIfAbsent(name, Integer.toString(value)) == null;
    }

    private static Properties withCredentials(Properties shared, Credentials credentials) {
        Properties properties = Setting.copyOf(shared);
        if (credentials.username() != null) {
            properties.setProperty("user", credentials.username());
        }
        if (credentials.password() != null) {
            properties.setProperty("password", credentials.password());
        }
        return properties;
    }

    private static Driver findDriver(String url, @Nullable String className) throws SQLException {
        if (className == null) {
            try {
                return DriverManager.getDriver(url);
            } catch (SQLException none) {
                throw new SQLException(
                        "No driver on the class path accepts the url" + schemeOf(url), none.getSQLState(), none);
            }
        }
        Driver driver = newDriver(className);
        if (!driver.acceptsURL(url)) {
            throw new SQLException(className + " does not accept the url" + schemeOf(url), SqlFailures.CANNOT_CONNECT);
        }
        return driver;
    }

    private static Driver newDriver(String className) throws SQLException {
        ClassLoader applications = Thread.currentThread().getContextClassLoader();
        try {
            Class<?> type;
            try {
                type = Class.forName(className, true, applications);
            } catch (ClassNotFoundException notThere) {
                type = Class.forName(className);
            }
            return type.asSubclass(Driver.class).getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException | ClassCastException e) {
            throw new SQLException("driverClassName " + className + " is not a JDBC driver on the class path", e);
        }
    }

    /** The only part of a URL that is sure to hold no secret. */
    private static String schemeOf(String url) {
        Matcher scheme = SCHEME.matcher(url);
        return scheme.lookingAt() ? " " + scheme.group() + "..." : ", which should start with jdbc:";
    }

    private interface Login {
        @Nullable
        Connection connect(Credentials credentials) throws SQLException;
    }
}
