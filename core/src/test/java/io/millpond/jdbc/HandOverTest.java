package io.millpond.jdbc;

import static io.millpond.jdbc.Database.H2;
import static io.millpond.jdbc.Database.POSTGRES;
import static io.millpond.jdbc.Database.execute;
import static io.millpond.jdbc.Database.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.PGConnection;

/** Whatever a borrower leaves behind, the next one has the configured state. */
class HandOverTest {
    private static final String INSERT = "INSERT INTO notes VALUES (1)";
    private static final String COUNT = "SELECT COUNT(*) FROM notes";

    @ParameterizedTest
    @EnumSource
    void anUncommittedInsertAndChangedSettingsAreUndoneOnTheSameConnection(Database database) throws Exception {
        database.prepare();
        for (boolean autoCommit : new boolean[] {true, false}) {
            try (AuditedPool pool = new AuditedPool(database, 1)) {
                pool.source.setAutoCommit(autoCommit);
                List<Object> before = stateOf(pool, database);
                try (Connection connection = pool.borrow()) {
                    connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
                    connection.setAutoCommit(true);
                    moveToOtherSchema(connection, database);
                    connection.setClientInfo(new Properties());
                    connection.setNetworkTimeout(Runnable::run, 77_000);
                    connection.setAutoCommit(false);
                    String schema = database.isMySqlFamily() ? "test" : "public";
                    execute(connection, "INSERT INTO " + schema + ".notes VALUES (1)");
                }
                // Twice, since the first borrower's rollback must not undo the restoring.
                assertThat(stateOf(pool, database)).isEqualTo(before);
                assertThat(stateOf(pool, database)).isEqualTo(before);
                assertThat(pool.query(COUNT)).isEqualTo("0");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void configuredDefaultsAndInitSqlHoldForEveryBorrower(Database database) throws Exception {
        database.prepare();
        try (AuditedPool pool = new AuditedPool(database, 1)) {
            pool.source.setAutoCommit(false);
            pool.source.setReadOnly(true);
            pool.source.setTransactionIsolation(" Serializable ");
            pool.source.setInitSql(setMark(database));
            if (database.isMySqlFamily()) {
                pool.source.setCatalog("other");
            } else {
                pool.source.setSchema("other");
            }
            for (int loan = 0; loan < 2; loan++) {
                try (Connection connection = pool.borrow()) {
                    assertThat(connection.getAutoCommit()).isFalse();
                    assertThat(connection.isReadOnly()).isEqualTo(database != H2); // H2 ignores the hint
                    assertThat(connection.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_SERIALIZABLE);
                    assertThat(database.isMySqlFamily() ? connection.getCatalog() : connection.getSchema())
                            .isEqualTo("other");
                    assertThat(query(connection, readMark(database))).isEqualTo("left");
                    connection.setAutoCommit(true);
                    connection.setReadOnly(false);
                    connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
                }
            }
            assertThat(pool.source.stats().created()).isOne();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTransactionOpenedBySqlIsRolledBackOnTheSameConnection(Database database) throws Exception {
        database.prepare();
        try (AuditedPool pool = new AuditedPool(database, 1)) {
            List<Object> before = stateOf(pool, database);
            for (String begin :
                    List.of("BEGIN", " /* go */ begin", database == H2 ? "Begin Work" : "Start\nTransaction")) {
                try (Connection connection = pool.borrow()) {
                    execute(connection, begin, INSERT);
                }
                assertThat(pool.query(COUNT)).as(begin).isEqualTo("0");
                assertThat(stateOf(pool, database)).isEqualTo(before);
            }
            try (Connection connection = pool.borrow()) {
                execute(connection, INSERT);
            }
            assertThat(database.committedNotes()).as("auto-commit works again").isOne();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSessionChangeNeverReachesTheNextBorrowerHoweverItIsSent(Database database) throws Exception {
        String set = setMark(database);
        List<Borrower> ways = new ArrayList<>(List.of(
                connection -> connection.createStatement().executeUpdate(set),
                connection -> connection.prepareStatement(set).execute(),
                connection -> {
                    Statement batch = connection.createStatement();
                    batch.addBatch(set);
                    batch.executeBatch();
                },
                connection -> execute(connection.unwrap(driversClass(connection)), set),
                connection -> {
                    Statement guarded = connection.createStatement();
                    guarded.unwrap(((StatementGuard) guarded).raw().getClass()).execute(set);
                }));
        for (String sql : spellingsOf(set, database)) {
            ways.add(connection -> execute(connection, sql));
        }
        try (AuditedPool pool = new AuditedPool(database, 1)) {
            if (database.isMySqlFamily()) {
                pool.source.setUrl(database.url() + "?allowMultiQueries=true");
            }
            for (Borrower way : ways) {
                try (Connection connection = pool.borrow()) {
                    way.use(connection);
                    assertThat(query(connection, readMark(database))).isEqualTo("left");
                }
                assertThat(pool.query(readMark(database)))
                        .as("way " + ways.indexOf(way))
                        .isNull();
            }
        }
    }

    /** The server judges: the connection must be replaced exactly when it ran the SET. */
    @ParameterizedTest
    @EnumSource(names = {"H2", "POSTGRES", "MARIADB"})
    void randomQuotesAndCommentsNeitherHideNorInventAChange(Database database) throws Exception {
        String set = setMark(database);
        String quoted = set.replace("'", "''");
        List<String> harmless = new ArrayList<>(List.of(
                "SELECT '; " + quoted + "'",
                "SELECT 1 /* ; " + set + " ' */",
                "SELECT 1 -- ; " + set + " '\n",
                "SELECT 1 AS \"it's; SET\"",
                "SELECT '/*', '--'"));
        harmless.addAll(
                database.isMySqlFamily()
                        ? List.of(
                                "SELECT 1 # '; SET\n",
                                "SELECT 1--1",
                                "SELECT 1 AS `'; SET`",
                                "SELECT 1 /* /* */",
                                "SET STATEMENT max_statement_time = 9 FOR SELECT 1")
                        : List.of("SELECT $$'; SET$$", "SELECT 1 /* /* */ '; SET */"));
        Random random = new Random(20270102);
        try (AuditedPool pool = new AuditedPool(database, 1)) {
            pool.source.setUrl(database.url() + (database.isMySqlFamily() ? "?allowMultiQueries=true" : ""));
            for (int round = 0; round < 60; round++) {
                List<String> parts = new ArrayList<>();
                random.ints(4, 0, harmless.size()).forEach(index -> parts.add(harmless.get(index)));
                if (random.nextInt(3) == 0) {
                    parts.add(random.nextInt(5), set);
                }
                String sql = String.join(";", parts);
                String session = pool.sessionId();
                boolean changed;
                try (Connection connection = pool.borrow()) {
                    execute(connection, sql);
                    changed = query(connection, readMark(database)) != null;
                }
                assertThat(!pool.sessionId().equals(session)).as(sql).isEqualTo(changed);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void wordsInTextAfterABackslashCostNoConnection(Database database) throws Exception {
        String sql =
                database.isMySqlFamily() ? "SELECT 'it\\'s broken; use the other'" : "SELECT '\\' || '; use the other'";
        try (AuditedPool pool = new AuditedPool(database, 1)) {
            String session = pool.sessionId();
            assertThat(pool.query(sql)).endsWith("; use the other");
            assertThat(pool.sessionId()).isEqualTo(session);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTemporaryTableOrAnotherDatabaseDoesNotCarryOver(Database database) throws Exception {
        database.prepare();
        try (AuditedPool pool = new AuditedPool(database, 1)) {
            try (Connection connection = pool.borrow()) {
                execute(connection, "create " + (database == H2 ? "local " : "") + "temporary table scratch (id int)");
            }
            assertThatThrownBy(() -> pool.query("SELECT * FROM scratch")).isInstanceOf(SQLException.class);
            try (Connection connection = pool.borrow()) {
                execute(
                        connection,
                        database == POSTGRES ? "SET SCHEMA 'other'" : database == H2 ? "USE \"other\"" : "use other");
            }
            assertThat(pool.query(COUNT)).isEqualTo("0");
        }
    }

    @ParameterizedTest
    @EnumSource
    void openStatementsAndResultsAreClosed(Database database) throws Exception {
        try (AuditedPool pool = new AuditedPool(database, 1)) {
            PreparedStatement statement;
            ResultSet results;
            ResultSet types;
            try (Connection connection = pool.borrow()) {
                statement = connection.prepareStatement("SELECT 1");
                statement.setQueryTimeout(7);
                results = statement.executeQuery();
                types = connection.getMetaData().getTableTypes();
            }
            assertThat(((StatementGuard) statement).raw().isClosed()).isTrue();
            assertThat(((ResultSetGuard) types).raw().isClosed()).isTrue();
            assertThat(results.isClosed()).isTrue();
            try (Connection connection = pool.borrow()) {
                assertThat(connection.createStatement().getQueryTimeout()).isZero();
            }
            assertThat(pool.source.stats().created()).isOne();
        }
    }

    @Test
    void postgresKeepsItsWholeSearchPathAndRecoversFromAFailedTransaction() throws Exception {
        POSTGRES.prepare();
        try (AuditedPool pool = new AuditedPool(POSTGRES, 1)) {
            pool.source.setUrl(POSTGRES.url() + "?currentSchema=other,public");
            try (Connection connection = pool.borrow()) {
                connection.setSchema("pg_catalog");
                connection.setHoldability(ResultSet.HOLD_CURSORS_OVER_COMMIT);
                connection.setTypeMap(Map.of("point", String.class));
                connection.setClientInfo("ApplicationName", "borrower");
                execute(connection, "BEGIN", "SET LOCAL app.mark = 'x'", "SELECT set_config('app.mark', 'y', true)");
                assertThatThrownBy(() -> execute(connection, "SELECT 1/0")).isInstanceOf(SQLException.class);
            }
            try (Connection connection = pool.borrow()) {
                connection.getTypeMap().put("point", String.class);
                assertThat(connection.getTypeMap()).isEmpty();
                assertThat(connection.getHoldability()).isEqualTo(ResultSet.CLOSE_CURSORS_AT_COMMIT);
            }
            assertThat(pool.query("SHOW search_path")).isEqualTo("other,public");
            assertThat(pool.query("SHOW application_name")).isNotEqualTo("borrower");
            assertThat(pool.query(readMark(POSTGRES))).isNull();
            assertThat(pool.source.stats().created()).isOne();
        }
    }

    @Test
    void resetSqlKeepsTheConnectionAndTheDefaultsComeBack() throws Exception {
        POSTGRES.prepare();
        try (AuditedPool pool = new AuditedPool(POSTGRES, 1)) {
            pool.source.setResetSql("DISCARD ALL");
            pool.source.setInitSql("SET statement_timeout = '77s'");
            pool.source.setSchema("other");
            pool.source.setAutoCommit(false);
            List<Object> before = stateOf(pool, POSTGRES);
            try (Connection connection = pool.borrow()) {
                execute(connection, setMark(POSTGRES), "SET statement_timeout = 0", "COMMIT");
                ((Connection) connection.unwrap(PGConnection.class)).setReadOnly(true);
            }
            assertThat(stateOf(pool, POSTGRES)).isEqualTo(before);
            assertThat(pool.query(readMark(POSTGRES))).isNull();
            assertThat(pool.query("SHOW statement_timeout")).isEqualTo("77s");
        }
    }

    @Test
    void aFailedResetReplacesTheConnection() throws Exception {
        try (AuditedPool pool = new AuditedPool(H2, 1)) {
            pool.source.setResetSql("NOT SQL");
            try (Connection connection = pool.borrow()) {
                execute(connection, setMark(H2));
            }
            assertThat(pool.query(readMark(H2))).isNull();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void aCatalogThatCannotBeUnsetReplacesTheConnection(Database database) throws Exception {
        try (AuditedPool pool = new AuditedPool(database, 1)) {
            pool.source.setUrl(database.url().replace("/test", "/"));
            try (Connection connection = pool.borrow()) {
                connection.setCatalog("test");
            }
            assertThat(pool.query("SELECT DATABASE()")).isNull();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void aProcedureThatLeavesATransactionOpenIsRolledBack(Database database) throws Exception {
        database.prepare();
        database.run("CREATE OR REPLACE PROCEDURE half_done() BEGIN START TRANSACTION; " + INSERT + "; END");
        try (AuditedPool pool = new AuditedPool(database, 1)) {
            try (Connection connection = pool.borrow()) {
                connection.prepareCall("{call half_done()}").execute();
            }
            assertThat(pool.query(COUNT)).isEqualTo("0");
        }
    }

    private static List<String> spellingsOf(String set, Database database) {
        List<String> spellings = new ArrayList<>(List.of(
                "\r\n\t" + set.replace("SET", "sEt"),
                "/* a */ -- b\n" + set,
                "SELECT ';'; " + set,
                "SELECT 1;" + set + ";"));
        spellings.addAll(
                switch (database) {
                    case H2 -> List.of("// c\n" + set, "SELECT @mark := 'left'", "SELECT SET(@mark, 'left')");
                    case POSTGRES ->
                        List.of(
                                "SELECT set_config('app.mark', 'left', false)",
                                "SELECT E'\\''; " + set,
                                "SELECT '\\'; " + set,
                                "DO $$BEGIN " + set + "; END$$");
                    default ->
                        List.of(
                                "/*!40101 " + set + " */",
                                "# c\n" + set,
                                "SELECT '\\''; " + set,
                                "SELECT @mark := 'left'",
                                "SELECT 'left' INTO @mark",
                                "SET STATEMENT max_statement_time = 9 FOR SELECT 'left' INTO @mark",
                                "BEGIN NOT ATOMIC " + set + "; END",
                                "EXECUTE IMMEDIATE \"" + set + "\"");
                });
        return spellings;
    }

    private static String setMark(Database database) {
        return database == POSTGRES ? "SET app.mark = 'left'" : "SET @mark = 'left'";
    }

    private static String readMark(Database database) {
        return database == POSTGRES ? "SELECT NULLIF(current_setting('app.mark', true), '')" : "SELECT @mark";
    }

    private static void moveToOtherSchema(Connection connection, Database database) throws SQLException {
        if (database.isMySqlFamily()) {
            connection.setCatalog("other");
        } else {
            connection.setSchema("other");
        }
    }

    private static Class<? extends Connection> driversClass(Connection connection) {
        return ((ConnectionGuard) connection).raw().getClass();
    }

    private static List<Object> stateOf(AuditedPool pool, Database database) throws SQLException {
        try (Connection connection = pool.borrow()) {
            return Arrays.asList(
                    connection.getAutoCommit(),
                    connection.isReadOnly(),
                    connection.getTransactionIsolation(),
                    connection.getCatalog(),
                    connection.getSchema(),
                    connection.getNetworkTimeout(),
                    connection.getClientInfo(),
                    query(connection, database.sessionIdSql));
        }
    }

    private interface Borrower {
        void use(Connection connection) throws SQLException;
    }
}
