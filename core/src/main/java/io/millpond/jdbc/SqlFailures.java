package io.millpond.jdbc;

import io.millpond.PoolClosedException;
import io.millpond.PoolException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientConnectionException;
import java.util.Set;
import java.util.concurrent.ExecutionException;

/** Reads the driver's exceptions, and puts the pool's into JDBC's terms. */
final class SqlFailures {
    static final String CANNOT_CONNECT = "08001";
    static final String CLOSED = "08003";

    private static final String CONNECTION_CLASS = "08";

    private static final Set<String> FATAL_STATES = Set.of(
            "01002", // disconnect error
            "25P03", // PostgreSQL: idle in a transaction for too long
            "25P04", // PostgreSQL: transaction timeout
            "57P01", // PostgreSQL: shut down by an administrator
            "57P02", // PostgreSQL: crash
            "57P03", // PostgreSQL: cannot connect now
            "57P04", // PostgreSQL: database dropped
            "57P05", // PostgreSQL: idle for too long
            "90067", // H2: connection broken
            "90098", // H2: database closed
            "90121", // H2: database shutting down
            "JZ0C0", // Sybase: connection closed
            "JZ0C1");

    /** Chains can be cycles, and a failed batch has one link for each row. */
    private static final int MOST_LINKS = 16;

    private SqlFailures() {}

    static boolean isFatal(SQLException failure) {
        Throwable link = failure;
        for (int i = 0; i < MOST_LINKS && link != null; i++) {
            if (link instanceof SQLException sql && saysConnectionIsLost(sql)) {
                return true;
            }
            link = link instanceof SQLException sql && sql.getNextException() != null
                    ? sql.getNextException()
                    : link.getCause();
        }
        return false;
    }

    static SQLException from(PoolException failure) {
        if (failure instanceof PoolClosedException) {
            return new SQLNonTransientConnectionException(failure.getMessage(), CLOSED, failure);
        }
        // The driver's own state says why it could not connect: a wrong password, say.
        if (failure.getCause() instanceof SQLException cause && cause.getSQLState() != null) {
            return new SQLTransientConnectionException(
                    failure.getMessage(), cause.getSQLState(), cause.getErrorCode(), failure);
        }
        return new SQLTransientConnectionException(failure.getMessage(), CANNOT_CONNECT, failure);
    }

    /** Makes a new exception for each of the callers that shared a start. */
    static SQLException fromStart(ExecutionException outcome, String poolName) {
        Throwable failure = outcome.getCause();
        if (failure instanceof PoolException refusal) {
            return from(refusal);
        }
        return failure instanceof SQLException badSetting
                ? new SQLException(badSetting.getMessage(), badSetting.getSQLState(), badSetting)
                : new SQLException("Pool " + poolName + " could not start", CANNOT_CONNECT, failure);
    }

    /** Sets the interrupt flag again, since JDBC cannot throw {@link InterruptedException}. */
    static SQLException from(InterruptedException interrupt, String poolName) {
        Thread.currentThread().interrupt();
        return new SQLException("Interrupted while waiting for a connection from pool " + poolName, interrupt);
    }

    private static boolean saysConnectionIsLost(SQLException failure) {
        String state = failure.getSQLState();
        return failure instanceof SQLNonTransientConnectionException
                || failure instanceof SQLRecoverableException
                || (state != null && (state.startsWith(CONNECTION_CLASS) || FATAL_STATES.contains(state)));
    }
}
