package io.millpond.stress.demo;

import io.millpond.ManagedPool;
import io.millpond.PoolConfig;
import io.millpond.jdbc.MillpondDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** {@link MillpondDataSource} on the user's database. It only selects constants. */
final class JdbcBackend implements Backend {
    private final MillpondDataSource pool = new MillpondDataSource();
    private final String url;
    private final int size;
    private final String product;

    JdbcBackend(String url, PoolConfig config) throws SQLException {
        this.url = url;
        this.size = config.maxSize();
        pool.setUrl(url);
        pool.setPoolConfig(config);
        try (Connection connection = pool.getConnection()) {
            this.product = connection.getMetaData().getDatabaseProductName();
        } catch (SQLException e) {
            pool.close();
            throw e;
        }
    }

    @Override
    public String description() {
        return product;
    }

    @Override
    public ManagedPool pool() {
        return pool;
    }

    @Override
    public long echoPooled(long number) throws SQLException {
        return selectAndClose(pool.getConnection(), number);
    }

    @Override
    public long echoOnNewConnection(long number) throws SQLException {
        return selectAndClose(DriverManager.getConnection(url), number);
    }

    /** Drivers close politely, which keeps each port out of use for a minute or more. */
    @Override
    public int mostConnections() {
        return 1_000;
    }

    /** A database may allow only a hundred connections in all. */
    @Override
    public int mostConnectionsAtOnce() {
        return size;
    }

    private static long selectAndClose(Connection connection, long number) throws SQLException {
        try (connection;
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT " + number)) {
            if (!row.next()) {
                throw new SQLException("SELECT " + number + " returned no row");
            }
            return row.getLong(1);
        }
    }
}
