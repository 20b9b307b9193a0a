package io.millpond.jdbc;

/** What a piece of SQL may leave behind on its connection. */
enum SqlEffect {
    NONE,

    /** An open transaction, which a rollback ends. */
    TRANSACTION,

    /** A setting, variable, lock, temporary table or the like, which outlives a rollback. */
    SESSION;

    SqlEffect or(SqlEffect other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
