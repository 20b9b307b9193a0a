package io.millpond.jdbc;

import static io.millpond.jdbc.AuditedPool.await;
import static io.millpond.jdbc.Database.execute;
import static io.millpond.jdbc.Database.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millpond.PoolConfig;
import io.millpond.testing.ServerProcess;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Servers that crash, freeze and come back, and threads that are interrupted. */
class OutageTest {
    /** Short enough to wait for, and long enough for a login on a loaded machine. */
    private static final Duration IO_TIMEOUT = Duration.ofSeconds(2);

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "MYSQL"})
    void carriesOnThroughAKillAndAFreezeUnderLoad(Database database) throws Exception {
        ServerProcess server = database.server();
        PoolConfig config = AuditedPool.config(4)
                .acquireTimeout(Duration.ofMillis(100))
                .maxBackoff(Duration.ofMillis(50))
                .build();
        try (AuditedPool pool = new AuditedPool(database, config)) {
            pool.source.start();
            try (Load load = new Load(pool, 8)) {
                load.awaitProgress();
                try {
                    server.kill();
                    await("failed connects", () -> !pool.source.stats().healthy());
                } finally {
                    server.restart();
                }
                load.awaitProgress();

                long timeouts = pool.source.stats().timeouts();
                try {
                    server.freeze();
                    await("callers to time out", () -> pool.source.stats().timeouts() > timeouts + 4);
                } finally {
                    server.thaw();
                }
                load.awaitProgress();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "MYSQL"})
    void aFrozenServerHoldsUpNeitherCloseNorAStart(Database database) throws Exception {
        try (AuditedPool pool = new AuditedPool(database, 1);
                AuditedPool late = new AuditedPool(database, 1)) {
            pool.source.setIoTimeout(IO_TIMEOUT);
            late.source.setIoTimeout(IO_TIMEOUT);
            Connection connection = pool.borrow();
            assertThat(connection.getNetworkTimeout())
                    .as("the borrower's limit")
                    .isZero();
            connection.setAutoCommit(false);
            String session = query(connection, database.sessionIdSql);
            execute(connection, "SELECT COUNT(*) FROM information_schema.tables", "BEGIN");
            FutureTask<Connection> start = new FutureTask<>(late::borrow);
            try {
                database.server().freeze();
                new Thread(start).start();
                connection.close();
                assertThatThrownBy(start::get).hasCauseInstanceOf(SQLTransientConnectionException.class);
                assertThat(pool.source.stats().hungCalls()).isZero();
            } finally {
                database.server().thaw();
            }
            assertThat(pool.sessionId()).isNotEqualTo(session);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "MYSQL"})
    void aConnectionThatTheServerEndedIsCaughtByTheCheckOrByItsFirstFailure(Database database) throws Exception {
        try (AuditedPool pool = new AuditedPool(
                database, AuditedPool.config(1).validateAfterIdle(Duration.ZERO).build())) {
            String idle = pool.sessionId();
            endSession(database, idle);
            try (Connection connection = pool.borrow()) {
                String held = query(connection, database.sessionIdSql);
                assertThat(held).isNotEqualTo(idle);
                endSession(database, held);
                assertThatThrownBy(() -> query(connection, "SELECT 1"))
                        .isInstanceOfSatisfying(
                                SQLException.class,
                                lost -> assertThat(MillpondDataSource.isFatal(lost))
                                        .isTrue());
            }
            assertThat(pool.query("SELECT 1")).isEqualTo("1");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "MYSQL"})
    void interruptingAVirtualThreadInMidReadCostsOnlyItsConnection(Database database) throws Exception {
        assumeTrue(Runtime.version().feature() >= 21, "virtual threads need JDK 21");
        String sleep = (database == Database.POSTGRES ? "SELECT pg_sleep(20)" : "SELECT SLEEP(20)") + " AS " + database
                + "_nap";
        try (AuditedPool pool = new AuditedPool(database, 2)) {
            FutureTask<Boolean> borrower = new FutureTask<>(() -> {
                try (Connection healthy = pool.borrow();
                        Connection reading = pool.borrow()) {
                    execute(healthy, "BEGIN");
                    assertThatThrownBy(() -> query(reading, sleep)).isInstanceOf(SQLException.class);
                    Thread.currentThread().interrupt();
                }
                return Thread.currentThread().isInterrupted();
            });
            Thread virtual = (Thread)
                    Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, borrower);
            await(
                    "the query to run",
                    () -> countSessions(database, database == Database.POSTGRES ? "query" : "info", sleep) > 0);
            virtual.interrupt();

            assertThat(borrower.get()).as("the flag is still set").isTrue();
            await("the replacement", () -> pool.source.stats().idle() == 2);
            assertThat(pool.source.stats().destroyed()).isOne();
        }
    }

    @ParameterizedTest
    @EnumSource
    void closingWithTheInterruptFlagSetRollsBackAndKeepsBoth(Database database) throws Exception {
        database.prepare();
        try (AuditedPool pool = new AuditedPool(database, 1)) {
            try (Connection connection = pool.borrow()) {
                execute(connection, "BEGIN", "INSERT INTO notes VALUES (1)");
                Thread.currentThread().interrupt();
            }
            assertThat(Thread.interrupted()).isTrue();
            assertThat(pool.query("SELECT COUNT(*) FROM notes")).isEqualTo("0");
            assertThat(pool.source.stats().created()).isOne();
        }
    }

    @ParameterizedTest
    @EnumSource
    void closingThePoolOverALoanCommitsNothing(Database database) throws Exception {
        database.prepare();
        MillpondDataSource source = new MillpondDataSource();
        source.setUrl(database.url());
        source.setUsername(Database.USER);
        source.setPassword(database.password());
        source.setPoolConfig(PoolConfig.fixed(1));
        try (Connection connection = source.getConnection()) {
            connection.setAutoCommit(false);
            execute(connection, "INSERT INTO notes VALUES (1)");
            source.close(Duration.ZERO);
            source.shutdown().get();
            assertThatThrownBy(connection::commit).isInstanceOf(SQLException.class);
        }
        assertThat(database.committedNotes()).isZero();
    }

    private static void endSession(Database database, String id) throws Exception {
        boolean postgres = database == Database.POSTGRES;
        database.run(postgres ? "SELECT pg_terminate_backend(" + id + ")" : "KILL " + id);
        await("the session to end", () -> countSessions(database, postgres ? "pid" : "id", id) == 0);
    }

    private static int countSessions(Database database, String column, String value) throws SQLException {
        String table = database == Database.POSTGRES ? "pg_stat_activity" : "information_schema.processlist";
        try (Connection connection = database.connect()) {
            return Integer.parseInt(
                    query(connection, "SELECT COUNT(*) FROM " + table + " WHERE " + column + " = '" + value + "'"));
        }
    }
}
