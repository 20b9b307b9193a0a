package io.millpond.jdbc;

import io.millpond.Lease;
import java.sql.ClientInfoStatus;
import java.sql.Connection;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The methods of a borrowed connection that end the loan or change a setting. */
abstract class ConnectionGuard extends ConnectionLoan implements Connection {
    ConnectionGuard(Lease<Session> lease, Session session) {
        super(lease, session);
    }

    static Connection over(Lease<Session> lease) throws SQLException {
        Session session;
        try {
            session = lease.get();
        } catch (IllegalStateException takenBack) {
            throw new SQLTransientConnectionException(
                    "The pool took the connection back at once", SqlFailures.CANNOT_CONNECT, takenBack);
        }
        return new GuardedConnection(lease, session, session.raw());
    }

    abstract Connection raw();

    final ConnectionLoan loan() {
        return this;
    }

    @Override
    final Connection connection() {
        return this;
    }

    @Override
    public final void close() {
        end();
    }

    /** The pool's own worker aborts the physical connection, so the executor has nothing to do. */
    @Override
    public final void abort(@Nullable Executor executor) throws SQLException {
        if (executor == null) {
            throw new SQLException("abort needs an executor");
        }
        mark(Changes.BROKEN);
        end();
    }

    @Override
    public final boolean isClosed() throws SQLException {
        return !isOpen() || raw().isClosed();
    }

    @Override
    public final boolean isValid(int seconds) throws SQLException {
        return isOpen()
                && call(() -> {
                    boolean valid = raw().isValid(seconds);
                    mark(valid ? 0 : Changes.BROKEN);
                    return valid;
                });
    }

    @Override
    public final void setAutoCommit(boolean autoCommit) throws SQLException {
        change(Changes.TOUCHED, () -> raw().setAutoCommit(autoCommit));
    }

    @Override
    public final void setReadOnly(boolean readOnly) throws SQLException {
        changeOrPutBack(Setting.READ_ONLY, readOnly);
    }

    @Override
    public final void setTransactionIsolation(int level) throws SQLException {
        changeOrPutBack(Setting.ISOLATION, level);
    }

    @Override
    public final void setCatalog(@Nullable String catalog) throws SQLException {
        change(Changes.of(Setting.CATALOG), () -> raw().setCatalog(catalog));
    }

    @Override
    public final void setSchema(@Nullable String schema) throws SQLException {
        change(Changes.of(Setting.SCHEMA), () -> raw().setSchema(schema));
    }

    @Override
    public final void setHoldability(int holdability) throws SQLException {
        change(Changes.of(Setting.HOLDABILITY), () -> raw().setHoldability(holdability));
    }

    @Override
    public final void setNetworkTimeout(@Nullable Executor executor, int millis) throws SQLException {
        // Some drivers only queue the change on the executor, where it could outlive the loan. Every clean-up ends by
        // setting the timeout again.
        change(Changes.TOUCHED, () -> raw().setNetworkTimeout(executor == null ? null : Runnable::run, millis));
    }

    @Override
    public final void setTypeMap(@Nullable Map<String, Class<?>> types) throws SQLException {
        change(Changes.of(Setting.TYPE_MAP), () -> raw().setTypeMap(types));
    }

    /** A copy, since drivers hand out the map that they use. */
    @Override
    public final Map<String, Class<?>> getTypeMap() throws SQLException {
        return call(() -> Setting.typeMapOf(raw()));
    }

    @Override
    public final void setClientInfo(String name, @Nullable String value) throws SQLClientInfoException {
        changeClientInfo(() -> raw().setClientInfo(name, value));
    }

    @Override
    public final void setClientInfo(Properties info) throws SQLClientInfoException {
        changeClientInfo(() -> raw().setClientInfo(info));
    }

    /** A copy, since drivers hand out the properties that they use. */
    @Override
    public final Properties getClientInfo() throws SQLException {
        return call(() -> Setting.clientInfoOf(raw()));
    }

    @Override
    public final String getClientInfo(String name) throws SQLException {
        return call(() -> raw().getClientInfo(name));
    }

    @Override
    public final <T> T unwrap(Class<T> type) throws SQLException {
        return Guard.unwrap(this, this, raw(), type);
    }

    @Override
    public final boolean isWrapperFor(Class<?> type) throws SQLException {
        return Guard.isWrapperFor(this, this, raw(), type);
    }

    /** Leaves out the driver's own text, which may hold the URL. */
    @Override
    public final String toString() {
        return (isOpen() ? "Connection@" : "Closed connection@") + Integer.toHexString(hashCode()) + " of pool "
                + session().poolName();
    }

    /** Transaction managers put these back themselves, which saves the clean-up a round trip. */
    private void changeOrPutBack(Setting setting, Object value) throws SQLException {
        change(Changes.of(setting), () -> {
            setting.write(raw(), session().dialect(), value);
            if (session().startedWith(setting, value)) {
                forget(setting);
            }
        });
    }

    private void changeClientInfo(Setter setter) throws SQLClientInfoException {
        try {
            change(Changes.of(Setting.CLIENT_INFO), setter);
        } catch (SQLClientInfoException e) {
            throw e;
        } catch (SQLException e) {
            throw new SQLClientInfoException(
                    e.getMessage(), e.getSQLState(), new HashMap<String, ClientInfoStatus>(), e);
        }
    }

    private void change(int bits, Setter setter) throws SQLException {
        call(() -> {
            mark(bits);
            setter.set();
            return bits;
        });
    }

    private interface Setter {
        void set() throws SQLException;
    }
}
