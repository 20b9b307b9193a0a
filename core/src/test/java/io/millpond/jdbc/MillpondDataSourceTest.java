package io.millpond.jdbc;

import static io.millpond.jdbc.Database.H2;
import static io.millpond.jdbc.Database.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millpond.ManagedPool;
import io.millpond.PoolConfig;
import io.millpond.PoolTimeoutException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTransientConnectionException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MillpondDataSourceTest {
    private final FakeDriver driver = new FakeDriver();

    @Test
    void watchingResizingAndClosingDoNotStartIt() {
        MillpondDataSource source = driver.pool();
        source.resize(2, 7);
        source.refresh();
        source.resume();
        assertThat(source.stats().maxSize()).isEqualTo(7);
        assertThat(source.stats().name()).isEqualTo(source.name());
        assertThat(source.loans()).isEmpty();
        source.close();

        assertThatThrownBy(source::getConnection).isInstanceOf(SQLNonTransientConnectionException.class);
        assertThat(source.shutdown()).isDone();
        assertThat(driver.calls).isEmpty();
    }

    @Test
    void aTimeoutIsTransientAndNamesThePool() throws Exception {
        PoolConfig config = AuditedPool.config(1)
                .name("orders")
                .acquireTimeout(Duration.ofMillis(20))
                .validateAfterIdle(PoolConfig.NEVER)
                .build();
        try (AuditedPool pool = new AuditedPool(H2, config)) {
            pool.source.start();
            try (Connection held = pool.borrow()) {
                assertThatThrownBy(pool::borrow)
                        .isInstanceOf(SQLTransientConnectionException.class)
                        .hasMessageContaining("orders")
                        .hasCauseInstanceOf(PoolTimeoutException.class);
            }
        }
    }

    @Test
    void anInterruptedWaitThrowsAndLeavesTheFlagSet() throws Exception {
        try (AuditedPool pool = new AuditedPool(H2, 1);
                Connection held = pool.borrow()) {
            Thread.currentThread().interrupt();
            assertThatThrownBy(pool::borrow).hasCauseInstanceOf(InterruptedException.class);
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void aFailedStartGivesTheDriversStateAndCanBeTriedAgain() throws Exception {
        try (AuditedPool pool = new AuditedPool(POSTGRES, 2)) {
            pool.source.setPassword("mistaken");
            assertThatThrownBy(pool::borrow)
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("28P01"));
            pool.source.setPassword(POSTGRES.password());
            assertThat(pool.query("SELECT 1")).isEqualTo("1");
        }
    }

    @Test
    void everyCallerKeepsItsDeadlineWhileTheStartHangsAndTheStartGoesOn() throws Exception {
        CompletableFuture<Connection> connect = new CompletableFuture<>();
        driver.answers.put("DataSource.getConnection", connect::join);
        try (driver) {
            MillpondDataSource source = impatient(driver.pool());
            for (int caller = 0; caller < 2; caller++) {
                assertThatThrownBy(source::getConnection)
                        .isInstanceOf(SQLTransientConnectionException.class)
                        .hasMessageContaining("first connections");
            }
            connect.complete(driver.fake(Connection.class));
            source.start();
            source.getConnection().close();
            assertThat(driver.calls).containsOnlyOnce("DataSource.getConnection");
        }
    }

    @Test
    void aTimeoutDuringAStartSaysWhyTheLastOneFailed() throws Exception {
        CompletableFuture<Connection> connect = new CompletableFuture<>();
        driver.answers.put("DataSource.getConnection", () -> {
            throw new SQLException("no route", "08S01");
        });
        try (driver) {
            MillpondDataSource source = impatient(driver.pool());
            assertThatThrownBy(source::start).hasRootCauseMessage("no route");
            driver.answers.put("DataSource.getConnection", connect::join);
            assertThatThrownBy(source::getConnection)
                    .hasCauseInstanceOf(PoolTimeoutException.class)
                    .hasRootCauseMessage("no route");
            connect.complete(driver.fake(Connection.class));
        }
    }

    @Test
    void aCloseFailsTheCallersOfAHungStartAtOnceAndDestroysWhatComesLate() throws Exception {
        CompletableFuture<Connection> connect = new CompletableFuture<>();
        driver.answers.put("DataSource.getConnection", connect::join);
        try (driver) {
            MillpondDataSource source = driver.pool();
            FutureTask<Connection> first = new FutureTask<>(source::getConnection);
            new Thread(first).start();
            AuditedPool.await("the connect", () -> driver.calls.contains("DataSource.getConnection"));

            source.close();
            assertThatThrownBy(first::get).hasCauseInstanceOf(SQLNonTransientConnectionException.class);
            assertThat(source.shutdown()).isNotDone();
            connect.complete(driver.fake(Connection.class));
        }
        assertThat(driver.calls).containsOnlyOnce("DataSource.getConnection", "Connection.close");
    }

    @Test
    void everySetterButThePasswordsThrowsAfterTheStart() throws Exception {
        try (driver) {
            MillpondDataSource source = driver.pool();
            source.start();
            for (Method setter : MillpondDataSource.class.getMethods()) {
                if (setter.getName().matches("set(?!Password|LogWriter).*")) {
                    Object value = setter.getParameterTypes()[0] == int.class ? 2 : currentValue(source, setter);
                    assertThatThrownBy(() -> setter.invoke(source, value))
                            .as(setter.getName())
                            .hasCauseInstanceOf(IllegalStateException.class);
                }
            }
            assertThatIllegalStateException()
                    .isThrownBy(() -> source.setSchema("a"))
                    .withMessageContaining("schema");
        }
    }

    @Test
    void badSettingsAreNamed() {
        MillpondDataSource source = new MillpondDataSource();
        assertThatThrownBy(source::start).hasMessageContaining("url");
        source.setUrl("jdbc:nothing:here");
        assertThatThrownBy(source::start).hasMessageContaining("No driver").hasMessageContaining("jdbc:nothing:");
        source.setDriverClassName("org.h2.Driver");
        assertThatThrownBy(source::start).hasMessageContaining("org.h2.Driver does not accept");
        source.setDriverClassName("java.lang.String");
        assertThatThrownBy(source::start).hasMessageContaining("driverClassName java.lang.String");
        source.setDataSource(new JdbcDataSource());
        assertThatThrownBy(source::start).hasMessageContaining("would be ignored");
        source.setUsername("app");
        source.setCredentialsSupplier(() -> null);
        assertThatThrownBy(source::start).hasMessageContaining("not both");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> source.setTransactionIsolation("dirty"))
                .withMessageContaining("transactionIsolation");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> source.setIoTimeout(Duration.ZERO))
                .withMessageContaining("ioTimeout");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TRANSACTION_READ_COMMITTED", "read-committed", " Read Committed\r\n", "2"})
    void readsIsolationAsPeopleWriteIt(String text) {
        MillpondDataSource source = new MillpondDataSource();
        source.setTransactionIsolation(text);
        assertThat(source.getTransactionIsolation()).isEqualTo("TRANSACTION_READ_COMMITTED");
    }

    @Test
    void poolsAnotherDataSource() throws Exception {
        JdbcDataSource unpooled = new JdbcDataSource();
        unpooled.setURL(H2.url());
        try (MillpondDataSource source = new MillpondDataSource()) {
            source.setDataSource(unpooled);
            source.setUsername(Database.USER);
            source.setPassword(H2.password());
            try (Connection connection = source.getConnection()) {
                assertThat(Database.query(connection, H2.userSql)).isEqualToIgnoringCase(Database.USER);
            }
            assertThat(unpooled.getLoginTimeout()).isEqualTo(10);
            assertThat(source.unwrap(JdbcDataSource.class)).isSameAs(unpooled);
            assertThat(source.unwrap(ManagedPool.class)).isSameAs(source);
        }
    }

    @Test
    void theUsersOwnReadTimeoutStays() throws Exception {
        try (AuditedPool pool = new AuditedPool(POSTGRES, 1)) {
            pool.source.setUrl(POSTGRES.url() + "?socketTimeout=44");
            try (Connection connection = pool.borrow()) {
                assertThat(connection.getNetworkTimeout()).isEqualTo(44_000);
            }
        }
    }

    @Test
    void onlyTheEvictionRulesExceptionsCostAConnection() throws Exception {
        try (AuditedPool pool = new AuditedPool(H2, 1)) {
            pool.source.setEvictOn(e -> MillpondDataSource.isFatal(e) || "22012".equals(e.getSQLState()));
            String session = pool.sessionId();
            assertThatThrownBy(() -> pool.query("NOT SQL")).isInstanceOf(SQLException.class);
            assertThat(pool.sessionId()).isEqualTo(session);
            assertThatThrownBy(() -> pool.query("SELECT 1/0")).isInstanceOf(SQLException.class);
            assertThat(pool.sessionId()).isNotEqualTo(session);
        }
    }

    @Test
    void fatalStatesAreFoundDownTheChain() {
        SQLException batch = new SQLException("batch", "23505");
        assertThat(MillpondDataSource.isFatal(batch)).isFalse();
        batch.setNextException(new SQLException("wrapped", new SQLException("gone", "08006")));
        assertThat(MillpondDataSource.isFatal(batch)).isTrue();
    }

    @Test
    void aCustomCheckDecidesAndLeavesNoTransaction() throws Exception {
        AtomicBoolean failOnce = new AtomicBoolean();
        try (AuditedPool pool = new AuditedPool(
                POSTGRES, AuditedPool.config(1).validateAfterIdle(Duration.ZERO).build())) {
            pool.source.setAutoCommit(false);
            pool.source.setCheckSql("SELECT 1");
            pool.source.setCheck(connection -> !failOnce.getAndSet(false));
            String session = pool.sessionId();
            try (Connection connection = pool.borrow()) {
                connection.setReadOnly(true); // refused inside a transaction
            }
            assertThat(pool.sessionId()).isEqualTo(session);
            failOnce.set(true);
            assertThat(pool.sessionId()).isNotEqualTo(session);
        }
    }

    @Test
    void aCheckOnAnInterruptedCallerCostsNoConnection() throws Exception {
        driver.answers.put("Connection.isValid", () -> !Thread.currentThread().isInterrupted());
        try (driver) {
            MillpondDataSource source = driver.pool();
            source.setPoolConfig(AuditedPool.config(1).validateOnRelease(true).build());
            try (Connection connection = source.getConnection()) {
                Thread.currentThread().interrupt();
            }
            assertThat(Thread.interrupted()).isTrue();
            source.getConnection().close();
            assertThat(driver.calls).contains("Connection.isValid").containsOnlyOnce("DataSource.getConnection");
        }
    }

    @Test
    void abortEndsTheLoanAndTheConnection() throws Exception {
        try (AuditedPool pool = new AuditedPool(H2, 1)) {
            String session = pool.sessionId();
            Connection connection = pool.borrow();
            connection.abort(Runnable::run);
            assertThat(connection.isClosed()).isTrue();
            assertThat(pool.sessionId()).isNotEqualTo(session);
        }
    }

    @Test
    void aCleanLoanCostsNoRoundTrip() throws Exception {
        try (driver) {
            MillpondDataSource source = driver.pool();
            source.start();
            driver.calls.clear();
            source.getConnection().close();
            assertThat(driver.calls).isEmpty();
            try (Connection connection = source.getConnection()) {
                Statement statement = connection.createStatement();
                statement.setQueryTimeout(5);
                statement.execute("UPDATE t SET a = 1");
                statement.close();
            }
            assertThat(driver.calls)
                    .containsExactly(
                            "Connection.createStatement",
                            "Statement.setQueryTimeout",
                            "Statement.execute",
                            "Statement.close",
                            "Connection.isClosed",
                            "Connection.clearWarnings");
        }
    }

    private static MillpondDataSource impatient(MillpondDataSource source) {
        source.setPoolConfig(source.getPoolConfig().toBuilder()
                .acquireTimeout(Duration.ofMillis(10))
                .build());
        return source;
    }

    private static Object currentValue(MillpondDataSource source, Method setter) throws Exception {
        String prefix = setter.getParameterTypes()[0] == boolean.class ? "is" : "get";
        return MillpondDataSource.class
                .getMethod(setter.getName().replaceFirst("set", prefix))
                .invoke(source);
    }
}
