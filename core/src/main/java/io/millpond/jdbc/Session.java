package io.millpond.jdbc;

import io.millpond.internal.Secrets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.jspecify.annotations.Nullable;

/** One physical connection: how it is set up, checked, cleaned between loans and closed. */
final class Session {
    private static final int NO_NETWORK_TIMEOUTS = -1;

    private static final int REMEMBERED_SQL = 128;
    private static final int LONGEST_REMEMBERED_SQL = 8192;

    /** The index of the one flag in {@code inUse}. The rest keeps other sessions' flags off its cache line. */
    private static final int FLAG = 16;

    private final Connection raw;
    private final Sessions owner;
    private final Secrets secrets;
    private final Dialect dialect;
    private final Baseline baseline;
    private final boolean autoCommit;

    /** The borrowers' network timeout in milliseconds. The pool's own calls have another. */
    private final int networkTimeout;

    /** SQL that is known to leave nothing behind, by hash. Races are harmless: any entry is such a string. */
    private final @Nullable String[] harmlessSql = new String[REMEMBERED_SQL];

    /** Set while a call or a transaction may be going on, when closing could block or, on some drivers, commit. */
    private final AtomicIntegerArray inUse = new AtomicIntegerArray(2 * FLAG);

    /** Sets up a new connection. If this throws, the caller closes it. */
    Session(Connection raw, Sessions owner, Secrets secrets, boolean readTimeoutIsForLogin) throws SQLException {
        this.raw = raw;
        this.owner = owner;
        this.secrets = secrets;
        int driversTimeout = replaceNetworkTimeout(raw, owner.settings().timeoutMillis());
        this.networkTimeout = readTimeoutIsForLogin ? Math.min(driversTimeout, 0) : driversTimeout;
        this.dialect = Dialect.of(raw);

        boolean driversAutoCommit = commitAndTurnOnAutoCommit(raw);
        applyDefaults(raw, owner.settings());
        driversAutoCommit &= commitAndTurnOnAutoCommit(raw);
        Boolean configured = owner.settings().autoCommit;
        this.autoCommit = configured == null ? driversAutoCommit : configured;
        this.baseline = new Baseline(raw, dialect);
        if (!autoCommit) {
            raw.setAutoCommit(false);
        }
        finishOwnCalls();
    }

    Connection raw() {
        return raw;
    }

    /** Those with which this connection logged in. */
    Secrets secrets() {
        return secrets;
    }

    Dialect dialect() {
        return dialect;
    }

    String poolName() {
        return owner.poolName();
    }

    boolean startedWith(Setting setting, Object value) {
        return baseline.has(setting, value);
    }

    boolean isEvictedBy(SQLException failure) {
        return owner.evictsOn(failure);
    }

    void markInUse() {
        inUse.setRelease(FLAG, 1);
    }

    SqlEffect effectOf(String sql) {
        if (sql.length() > LONGEST_REMEMBERED_SQL) {
            return SqlScanner.effectOf(sql, dialect);
        }
        int slot = sql.hashCode() & (REMEMBERED_SQL - 1);
        return sql.equals(harmlessSql[slot]) ? SqlEffect.NONE : scanAndRemember(sql, slot);
    }

    /** Makes the connection fit for the next borrower, or returns false if it must be destroyed. */
    boolean cleanUp(@Nullable Activity unfinished, int changes) {
        try {
            if (unfinished != null || changes != 0 || !autoCommit) {
                return undo(unfinished, changes);
            }
            if (raw.isClosed()) {
                return false;
            }
            raw.clearWarnings();
            inUse.setRelease(FLAG, 0);
            return true;
        } catch (SQLException | RuntimeException failure) {
            owner.reportFailedCleanUp(secrets.scrub(failure));
            return false;
        }
    }

    boolean check() throws Exception {
        return withoutInterruptFlag(this::passesCheck);
    }

    private boolean passesCheck() throws Exception {
        markInUse();
        startOwnCalls();
        ConnectionSettings settings = owner.settings();
        if (settings.check == null && settings.checkSql == null) {
            if (!raw.isValid(settings.timeoutSeconds())) {
                return false;
            }
        } else {
            execute(raw, settings.checkSql);
            if (settings.check != null && !settings.check.test(raw)) {
                return false;
            }
            if (!autoCommit) {
                raw.rollback();
            }
        }
        finishOwnCalls();
        return true;
    }

    void destroy() throws SQLException {
        try (raw) {
            if (inUse.getAcquire(FLAG) != 0) {
                abort();
            } else if (!raw.isClosed()) {
                startOwnCalls();
            }
        }
    }

    private void abort() throws SQLException {
        try {
            raw.abort(Runnable::run);
        } catch (SQLFeatureNotSupportedException | UnsupportedOperationException | AbstractMethodError unsupported) {
            // Closing is all that is left.
        }
        if (!raw.isClosed() && !raw.getAutoCommit()) {
            raw.rollback();
        }
    }

    private boolean undo(@Nullable Activity unfinished, int changes) throws SQLException {
        if ((changes & Changes.BROKEN) != 0 || raw.isClosed()) {
            return false;
        }
        return withoutInterruptFlag(() -> {
            startOwnCalls();
            for (Activity open = unfinished; open != null; open = open.nextUnfinished()) {
                open.closeRaw();
            }
            return rollBackAndRestore(changes);
        });
    }

    /** With the flag set, a virtual thread's next read would close a healthy socket. */
    private static <X extends Exception> boolean withoutInterruptFlag(ConnectionLoan.DriverCall<Boolean, X> calls)
            throws X {
        boolean interrupted = Thread.interrupted();
        try {
            return calls.call();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private boolean rollBackAndRestore(int changes) throws SQLException {
        boolean autoCommitNow = raw.getAutoCommit();
        if (autoCommitNow && (changes & Changes.TRANSACTION) != 0) {
            // Drivers refuse to roll back under auto-commit, and turning it off commits nothing.
            raw.setAutoCommit(false);
            autoCommitNow = false;
        }
        if (!autoCommitNow) {
            raw.rollback();
        }
        boolean sessionChanged = (changes & Changes.SESSION) != 0;
        if (sessionChanged && owner.settings().resetSql == null) {
            inUse.setRelease(FLAG, 0);
            owner.reportChangedSession();
            return false;
        }
        if (sessionChanged || (changes & Changes.ANY_SETTING) != 0) {
            // Inside a transaction, the next borrower's rollback would undo the restoring.
            raw.setAutoCommit(true);
            if (sessionChanged) {
                execute(raw, owner.settings().resetSql);
                applyDefaults(raw, owner.settings());
                commitAndTurnOnAutoCommit(raw);
            }
            baseline.restore(raw, changes);
            autoCommitNow = true;
        }
        if (autoCommitNow != autoCommit) {
            raw.setAutoCommit(autoCommit);
        }
        finishOwnCalls();
        return true;
    }

    private SqlEffect scanAndRemember(String sql, int slot) {
        SqlEffect effect = SqlScanner.effectOf(sql, dialect);
        if (effect == SqlEffect.NONE) {
            harmlessSql[slot] = sql;
        }
        return effect;
    }

    private void startOwnCalls() throws SQLException {
        if (networkTimeout != NO_NETWORK_TIMEOUTS) {
            raw.setNetworkTimeout(Runnable::run, owner.settings().timeoutMillis());
        }
    }

    private void finishOwnCalls() throws SQLException {
        if (networkTimeout != NO_NETWORK_TIMEOUTS) {
            raw.setNetworkTimeout(Runnable::run, networkTimeout);
        }
        raw.clearWarnings();
        inUse.setRelease(FLAG, 0);
    }

    /** Returns the timeout that was replaced. */
    private static int replaceNetworkTimeout(Connection raw, int millis) throws SQLException {
        try {
            int previous = raw.getNetworkTimeout();
            raw.setNetworkTimeout(Runnable::run, millis);
            return previous;
        } catch (SQLFeatureNotSupportedException | UnsupportedOperationException | AbstractMethodError unsupported) {
            return NO_NETWORK_TIMEOUTS;
        }
    }

    /** Returns whether auto-commit was on already. JDBC commits when it is turned on. */
    private static boolean commitAndTurnOnAutoCommit(Connection raw) throws SQLException {
        boolean wasOn = raw.getAutoCommit();
        if (!wasOn) {
            raw.setAutoCommit(true);
        }
        return wasOn;
    }

    private static void applyDefaults(Connection raw, ConnectionSettings settings) throws SQLException {
        if (settings.catalog != null) {
            raw.setCatalog(settings.catalog);
        }
        if (settings.schema != null) {
            raw.setSchema(settings.schema);
        }
        if (settings.isolation != null) {
            raw.setTransactionIsolation(settings.isolation.level);
        }
        execute(raw, settings.initSql);
        if (settings.readOnly != null) {
            raw.setReadOnly(settings.readOnly);
        }
    }

    private static void execute(Connection raw, @Nullable String sql) throws SQLException {
        if (sql != null) {
            try (Statement statement = raw.createStatement()) {
                statement.execute(sql);
            }
        }
    }
}
