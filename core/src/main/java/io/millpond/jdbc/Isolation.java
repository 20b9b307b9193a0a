package io.millpond.jdbc;

import java.sql.Connection;
import java.util.Locale;

/** The isolation levels that can be configured. */
enum Isolation {
    READ_UNCOMMITTED(Connection.TRANSACTION_READ_UNCOMMITTED),
    READ_COMMITTED(Connection.TRANSACTION_READ_COMMITTED),
    REPEATABLE_READ(Connection.TRANSACTION_REPEATABLE_READ),
    SERIALIZABLE(Connection.TRANSACTION_SERIALIZABLE),

    /** SQL Server's. */
    SNAPSHOT(4096);

    final int level;

    Isolation(int level) {
        this.level = level;
    }

    /** Takes a level's number or its name, however that is punctuated. */
    static Isolation parse(String text) {
        String wanted = text.toUpperCase(Locale.ROOT).replaceAll("[\\s_-]|TRANSACTION", "");
        for (Isolation isolation : values()) {
            if (wanted.equals(isolation.name().replace("_", ""))
                    || text.strip().equals(Integer.toString(isolation.level))) {
                return isolation;
            }
        }
        throw new IllegalArgumentException("transactionIsolation must be read-uncommitted, read-committed,"
                + " repeatable-read, serializable or snapshot, not '" + text + "'");
    }
}
