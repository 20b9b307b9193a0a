package io.millpond.jdbc;

import io.millpond.testing.MariaDbServer;
import io.millpond.testing.PostgresServer;
import io.millpond.testing.ServerProcess;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The databases and drivers under test. Each server starts when first needed, and ends with the JVM. */
enum Database {
    H2("SELECT SESSION_ID()", "SELECT CURRENT_USER"),
    POSTGRES("SELECT pg_backend_pid()", "SELECT current_user"),
    MARIADB("SELECT CONNECTION_ID()", "SELECT CURRENT_USER()"),
    /** MariaDB's server through MySQL's driver. */
    MYSQL("SELECT CONNECTION_ID()", "SELECT CURRENT_USER()");

    static final String USER = "millpond";

    private static PostgresServer postgres;
    private static MariaDbServer mariaDb;

    final String sessionIdSql;
    final String userSql;

    Database(String sessionIdSql, String userSql) {
        this.sessionIdSql = sessionIdSql;
        this.userSql = userSql;
    }

    String url() {
        return switch (this) {
            case H2 -> "jdbc:h2:mem:test;DB_CLOSE_DELAY=-1";
            case POSTGRES -> postgres().url();
            case MARIADB -> mariaDb().url();
            case MYSQL -> mariaDb().mysqlUrl();
        };
    }

    String password() {
        return this == POSTGRES ? PostgresServer.PASSWORD : MariaDbServer.PASSWORD;
    }

    ServerProcess server() {
        return this == POSTGRES ? postgres() : mariaDb();
    }

    boolean isMySqlFamily() {
        return this == MARIADB || this == MYSQL;
    }

    /** Runs SQL outside any pool. */
    void run(String... statements) throws SQLException {
        try (Connection connection = connect()) {
            execute(connection, statements);
        }
    }

    /** Makes an empty table, and a second schema named {@code other}. */
    void prepare() throws SQLException {
        run(
                "CREATE TABLE IF NOT EXISTS notes (id INT)",
                "DELETE FROM notes",
                "CREATE SCHEMA IF NOT EXISTS " + (this == H2 ? "\"other\"" : "other"));
    }

    int committedNotes() throws SQLException {
        try (Connection connection = connect()) {
            return Integer.parseInt(query(connection, "SELECT COUNT(*) FROM notes"));
        }
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(url(), USER, password());
    }

    static void execute(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    static String query(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet results = statement.executeQuery(sql)) {
            return results.next() ? results.getString(1) : null;
        }
    }

    private static synchronized PostgresServer postgres() {
        if (postgres == null) {
            postgres = PostgresServer.start();
        }
        return postgres;
    }

    private static synchronized MariaDbServer mariaDb() {
        if (mariaDb == null) {
            mariaDb = MariaDbServer.start();
        }
        return mariaDb;
    }
}
