package io.millpond.jdbc;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/** Stands in for one of the driver's objects, and works only as long as the loan in which it was made. */
abstract class Guard extends Activity {
    private static final VarHandle IN_DRIVER = handle(MethodHandles.lookup(), "inDriver", boolean.class);

    private final ConnectionLoan loan;
    private volatile boolean inDriver;

    Guard(ConnectionLoan loan) {
        this.loan = loan;
    }

    /** The driver's object. */
    abstract Object raw();

    final ConnectionLoan loan() {
        return loan;
    }

    /** Guards results that this object produced. */
    @Nullable
    ResultSet guardResults(@Nullable ResultSet results) throws SQLException {
        return results == null ? null : ResultSetGuard.withoutStatement(loan, results);
    }

    /** Closes at the borrower's request, which does nothing a second time or after the loan. */
    final void closeOnce() throws SQLException {
        if (isUsable()) {
            try {
                closeRaw();
            } catch (Throwable failure) {
                loan.failed(failure);
                throw failure;
            }
            closed();
        }
    }

    /** Lets the loan forget this, unless another thread is still running it. */
    final void closed() {
        if (!inDriver) {
            finish();
        }
    }

    /** The guard that the loan tracks on behalf of this one. */
    Guard tracked() {
        return this;
    }

    /**
     * For a guard that the loan tracks, does the work of {@link ConnectionLoan#enter} without its garbage. The write
     * comes before the check, so either the check fails or the thread that ends the loan sees the write.
     */
    final void enterDriver() throws SQLException {
        inDriver = true;
        if (!loan.isOpen()) {
            leaveDriver();
            loan.checkOpen();
        }
    }

    /** Has the loan track a guard whose object the driver is about to make, which then counts as a call in progress. */
    final void enterDriverToOpen() throws SQLException {
        IN_DRIVER.set(this, true);
        loan.begin(this);
    }

    /** If the driver made nothing, there is nothing left to close. */
    final void leaveDriverAfterOpening() {
        if (raw() == null) {
            finish();
        } else {
            leaveDriver();
        }
    }

    final void leaveDriver() {
        IN_DRIVER.setRelease(this, false);
    }

    @Override
    final boolean isInDriver() {
        return inDriver;
    }

    final boolean isUsable() {
        return loan.isOpen() && !isFinished();
    }

    public final <T> T unwrap(Class<T> type) throws SQLException {
        return unwrap(loan, this, (Wrapper) raw(), type);
    }

    public final boolean isWrapperFor(Class<?> type) throws SQLException {
        return isWrapperFor(loan, this, (Wrapper) raw(), type);
    }

    /** Whatever is done with the driver's own object cannot be seen, so handing it out counts as a session change. */
    static <T> T unwrap(ConnectionLoan loan, Object guard, Wrapper raw, Class<T> type) throws SQLException {
        return loan.call(() -> {
            if (type.isInstance(guard)) {
                return type.cast(guard);
            }
            T unwrapped = type.isInstance(raw) ? type.cast(raw) : raw.unwrap(type);
            loan.note(SqlEffect.SESSION);
            return unwrapped;
        });
    }

    static boolean isWrapperFor(ConnectionLoan loan, Object guard, Wrapper raw, Class<?> type) throws SQLException {
        loan.checkOpen();
        return type.isInstance(guard) || type.isInstance(raw) || raw.isWrapperFor(type);
    }

    /** The driver's text for a statement or a value, which callers rely on, but only during the loan. */
    final String describe() {
        return loan.isOpen() ? raw().toString() : "Closed " + raw().getClass().getSimpleName();
    }
}
