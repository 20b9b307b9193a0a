package io.millpond.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.PoolConfig;
import io.millpond.PoolStats;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Logger;

/** A data source on a real database, which audits the physical connections when the test closes it. */
final class AuditedPool implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final String ID = "audit";
    private static final AtomicInteger IDS = new AtomicInteger();
    private static final Map<String, AuditedPool> BY_ID = new ConcurrentHashMap<>();

    final MillpondDataSource source = new MillpondDataSource();

    private final Database database;
    private final String url;
    private final String id = Integer.toString(IDS.incrementAndGet());
    private final List<Connection> physical = new ArrayList<>();
    private int mostOpen;

    AuditedPool(Database database, int size) {
        this(database, config(size).build());
    }

    AuditedPool(Database database, PoolConfig config) {
        this(database, database.url(), config);
    }

    AuditedPool(Database database, String url, PoolConfig config) {
        this.database = database;
        this.url = url;
        source.setPoolConfig(config);
        pointAtTheDatabase();
        BY_ID.put(id, this);
    }

    /** Also mends what a test has spoiled to make the start fail. */
    void pointAtTheDatabase() {
        source.setUrl(url);
        source.setUsername(Database.USER);
        source.setPassword(database.password());
        source.setDriverClassName(Recorder.class.getName());
        Properties properties = new Properties();
        properties.setProperty(ID, id);
        source.setDriverProperties(properties);
    }

    static PoolConfig.Builder config(int size) {
        return PoolConfig.builder().maxSize(size).minIdle(size).acquireTimeout(PATIENCE);
    }

    Connection borrow() throws SQLException {
        return source.getConnection();
    }

    /** Runs a query in a loan of its own. */
    String query(String sql) throws SQLException {
        try (Connection connection = borrow()) {
            return Database.query(connection, sql);
        }
    }

    String sessionId() throws SQLException {
        return query(database.sessionIdSql);
    }

    @Override
    public void close() {
        try (source) {
            int maxSize = source.getPoolConfig().maxSize();
            assertThat(borrowAll(maxSize)).as("distinct sessions").doesNotHaveDuplicates();
            source.shutdown().get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            PoolStats stats = source.stats();
            assertThat(stats.destroyed()).as("destroyed").isEqualTo(stats.created());
            assertThat(countOpen()).as("left open").isZero();
            assertThat(mostOpen).as("most open at once").isBetween(1, maxSize);
        } catch (Exception e) {
            throw new AssertionError("The audit failed", e);
        } finally {
            BY_ID.remove(id);
        }
    }

    static void await(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.call()) {
            assertThat(deadline - System.nanoTime()).as("time left for " + what).isPositive();
            LockSupport.parkNanos(1_000_000);
        }
    }

    /** Holds that many live connections at once. One that an outage killed fails its first use, and is replaced. */
    private List<String> borrowAll(int count) throws Exception {
        List<Connection> held = new ArrayList<>();
        List<String> sessions = new ArrayList<>();
        await("the full pool", () -> {
            try {
                Connection connection = borrow();
                held.add(connection);
                try {
                    sessions.add(Database.query(connection, database.sessionIdSql));
                } catch (SQLException dead) {
                    connection.close();
                }
            } catch (SQLException notYet) {
                return false;
            }
            return sessions.size() == count;
        });
        for (Connection connection : held) {
            connection.close();
        }
        return sessions;
    }

    private synchronized void record(Connection connection) throws SQLException {
        physical.add(connection);
        mostOpen = Math.max(mostOpen, countOpen());
    }

    private synchronized int countOpen() throws SQLException {
        int open = 0;
        for (Connection connection : physical) {
            open += connection.isClosed() ? 0 : 1;
        }
        return open;
    }

    /** Passes to the real driver, and notes what it returns. */
    public static final class Recorder implements Driver {
        @Override
        public Connection connect(String url, Properties properties) throws SQLException {
            AuditedPool pool = BY_ID.get((String) properties.remove(ID));
            Connection connection = DriverManager.getDriver(url).connect(url, properties);
            pool.record(connection);
            return connection;
        }

        @Override
        public boolean acceptsURL(String url) {
            return true;
        }

        @Override
        public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties) {
            throw new UnsupportedOperationException();
        }

        @Override
        public int getMajorVersion() {
            return 1;
        }

        @Override
        public int getMinorVersion() {
            return 0;
        }

        @Override
        public boolean jdbcCompliant() {
            return false;
        }

        @Override
        public Logger getParentLogger() {
            throw new UnsupportedOperationException();
        }
    }
}
