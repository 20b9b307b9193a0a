package io.millpond.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The state that a borrower can change through JDBC, in the order in which it is restored. */
enum Setting {
    READ_ONLY,
    ISOLATION,
    CATALOG,

    /** On PostgreSQL the whole search path, which {@code setSchema} would cut down to one entry. */
    SCHEMA,
    HOLDABILITY,
    TYPE_MAP,
    CLIENT_INFO,

    /** A statement's own affair, except on H2, which keeps it in the session. */
    QUERY_TIMEOUT;

    boolean isKeptInSession(Dialect dialect) {
        return this != QUERY_TIMEOUT || dialect == Dialect.H2;
    }

    @Nullable
    Object read(Connection connection, Dialect dialect) throws SQLException {
        return switch (this) {
            case READ_ONLY -> connection.isReadOnly();
            case ISOLATION -> connection.getTransactionIsolation();
            case CATALOG -> connection.getCatalog();
            case SCHEMA -> dialect == Dialect.POSTGRESQL ? searchPathOf(connection) : connection.getSchema();
            case HOLDABILITY -> connection.getHoldability();
            case TYPE_MAP -> typeMapOf(connection);
            case CLIENT_INFO -> clientInfoOf(connection);
            case QUERY_TIMEOUT -> isKeptInSession(dialect) ? queryTimeoutOf(connection) : 0;
        };
    }

    /** Writes a value that {@link #read} gave. */
    @SuppressWarnings("unchecked")
    void write(Connection connection, Dialect dialect, Object value) throws SQLException {
        switch (this) {
            case READ_ONLY -> connection.setReadOnly((Boolean) value);
            case ISOLATION -> connection.setTransactionIsolation((Integer) value);
            case CATALOG -> connection.setCatalog((String) value);
            case SCHEMA -> writeSchema(connection, dialect, (String) value);
            case HOLDABILITY -> connection.setHoldability((Integer) value);
            case TYPE_MAP -> connection.setTypeMap(new HashMap<>((Map<String, Class<?>>) value));
            case CLIENT_INFO -> connection.setClientInfo(copyOf((Properties) value));
            case QUERY_TIMEOUT -> {
                try (Statement statement = connection.createStatement()) {
                    statement.setQueryTimeout((Integer) value);
                }
            }
        }
    }

    static Map<String, Class<?>> typeMapOf(Connection connection) throws SQLException {
        Map<String, Class<?>> types = connection.getTypeMap();
        return types == null ? new HashMap<>() : new HashMap<>(types);
    }

    static Properties clientInfoOf(Connection connection) throws SQLException {
        return copyOf(connection.getClientInfo());
    }

    /** Copies properties, their defaults and values that are not text included. */
    static Properties copyOf(@Nullable Properties properties) {
        Properties copy = new Properties();
        if (properties != null) {
            properties.stringPropertyNames().forEach(name -> copy.setProperty(name, properties.getProperty(name)));
            copy.putAll(properties);
        }
        return copy;
    }

    private static String searchPathOf(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet path = statement.executeQuery("SHOW search_path")) {
            path.next();
            return path.getString(1);
        }
    }

    private static void writeSchema(Connection connection, Dialect dialect, String schema) throws SQLException {
        if (dialect != Dialect.POSTGRESQL) {
            connection.setSchema(schema);
            return;
        }
        try (PreparedStatement statement = connection.prepareStatement("SELECT set_config('search_path', ?, false)")) {
            statement.setString(1, schema);
            statement.execute();
        }
    }

    private static int queryTimeoutOf(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.getQueryTimeout();
        }
    }
}
