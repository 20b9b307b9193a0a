package io.millpond.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** What the three kinds of guarded statement share. */
abstract class StatementGuard extends Guard implements Statement {
    /** Kept so that asking twice for the same results gives the same object. */
    private @Nullable GuardedResultSet lastResults;

    StatementGuard(ConnectionLoan loan) {
        super(loan);
    }

    @Override
    abstract Statement raw();

    /** Not tracked by the loan: they close with this statement. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    final @Nullable ResultSet guardResults(@Nullable ResultSet results) {
        if (results == null) {
            return null;
        }
        GuardedResultSet guarded = lastResults;
        if (guarded == null || guarded.raw() != results || guarded.isFinished()) {
            guarded = new GuardedResultSet(loan(), this, results);
            lastResults = guarded;
        }
        return guarded;
    }

    /** Notices that the driver has acted on {@code closeOnCompletion}. */
    final void resultsClosed() throws SQLException {
        if (raw().isClosed()) {
            closed();
        }
    }

    @Override
    final void closeRaw() throws SQLException {
        raw().close();
    }

    @Override
    public final void close() throws SQLException {
        closeOnce();
    }

    @Override
    public final boolean isClosed() throws SQLException {
        return !isUsable() || raw().isClosed();
    }

    @Override
    public final String toString() {
        return describe();
    }
}
