package io.millpond.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** The methods of a guarded result set that are more than forwarding. */
abstract class ResultSetGuard extends Guard implements ResultSet {
    private final @Nullable StatementGuard statement;

    ResultSetGuard(ConnectionLoan loan, @Nullable StatementGuard statement) {
        super(loan);
        this.statement = statement;
    }

    /** Guards the results of metadata, an array or a cursor, which only the loan can close. */
    static ResultSet withoutStatement(ConnectionLoan loan, ResultSet results) throws SQLException {
        return loan.track(new GuardedResultSet(loan, null, results));
    }

    @Override
    abstract ResultSet raw();

    @Override
    final Guard tracked() {
        return statement == null ? this : statement;
    }

    @Override
    final void closeRaw() throws SQLException {
        raw().close();
        if (statement != null) {
            statement.resultsClosed();
        }
    }

    @Override
    public final void close() throws SQLException {
        closeOnce();
    }

    @Override
    public final boolean isClosed() throws SQLException {
        return !isUsable() || raw().isClosed();
    }

    /** Null if no statement of the borrower's made these results, as JDBC allows. */
    @Override
    public final @Nullable Statement getStatement() throws SQLException {
        loan().checkOpen();
        return statement;
    }
}
