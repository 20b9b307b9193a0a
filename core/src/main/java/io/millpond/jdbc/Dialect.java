package io.millpond.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;

/** The families of database whose SQL or drivers need different handling. */
enum Dialect {
    POSTGRESQL,
    MYSQL,
    H2,
    OTHER;

    static Dialect of(Connection connection) throws SQLException {
        DatabaseMetaData metaData = connection.getMetaData();
        return switch (metaData == null ? "" : String.valueOf(metaData.getDatabaseProductName())) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MySQL", "MariaDB" -> MYSQL;
            case "H2" -> H2;
            default -> OTHER;
        };
    }
}
