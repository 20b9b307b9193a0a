package io.millpond.jdbc;

import static java.lang.System.Logger.Level.DEBUG;
import static java.lang.System.Logger.Level.WARNING;

import io.millpond.Lifecycle;
import io.millpond.internal.Secrets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** The life cycle of one pool's sessions. Every exception that leaves here has had its secrets masked. */
final class Sessions {
    private static final System.Logger LOG = System.getLogger(MillpondDataSource.class.getName());

    private final String poolName;
    private final ConnectionSettings settings;
    private final Secrets configuredSecrets;
    private final Connector connector;
    private final AtomicBoolean warnedOfChangedSession = new AtomicBoolean();
    private final AtomicBoolean warnedOfFailedCleanUp = new AtomicBoolean();

    Sessions(String poolName, ConnectionSettings settings) throws SQLException {
        this.poolName = poolName;
        this.settings = settings;
        this.configuredSecrets = Secrets.NONE.andUrl(settings.url).andSettings(settings.driverProperties);
        try {
            this.connector = Connector.of(settings);
        } catch (SQLException failure) {
            throw (SQLException) configuredSecrets.and(settings.password).scrub(failure);
        } catch (RuntimeException failure) {
            throw new SQLException(
                    "The driver failed on the url of pool " + poolName,
                    configuredSecrets.and(settings.password).scrub(failure));
        }
    }

    /** No reset hook: a loan cleans up by itself, and only when there is something to clean. */
    Lifecycle<Session> lifecycle() {
        return Lifecycle.of(this::create, Sessions::destroy).validate(Sessions::check);
    }

    String poolName() {
        return poolName;
    }

    ConnectionSettings settings() {
        return settings;
    }

    boolean evictsOn(SQLException failure) {
        try {
            return settings.evictOn.test(failure);
        } catch (RuntimeException ruleFailure) {
            failure.addSuppressed(new IllegalStateException("The evictOn rule threw " + ruleFailure.getClass()));
            return true;
        }
    }

    void reportChangedSession() {
        if (!warnedOfChangedSession.getAndSet(true)) {
            LOG.log(
                    WARNING,
                    () -> "Pool " + poolName + " replaces each connection whose session a borrower changed, by SQL"
                            + " such as SET or USE or through unwrap. If that is common, set resetSql to keep them.");
        }
    }

    void reportFailedCleanUp(Exception scrubbed) {
        LOG.log(
                warnedOfFailedCleanUp.getAndSet(true) ? DEBUG : WARNING,
                () -> "Pool " + poolName + " replaces a connection that it could not clean up",
                scrubbed);
    }

    private Session create() throws Exception {
        Secrets secrets = configuredSecrets;
        try {
            Credentials credentials = currentCredentials();
            secrets = secrets.and(credentials.password());
            return setUp(connector.connect(credentials), secrets);
        } catch (Throwable failure) {
            throw secrets.scrub(failure);
        }
    }

    private Session setUp(Connection raw, Secrets secrets) throws SQLException {
        try {
            return new Session(raw, this, secrets, connector.readTimeoutIsForLogin());
        } catch (Throwable failure) {
            try (raw) {
                throw failure;
            }
        }
    }

    private Credentials currentCredentials() {
        Supplier<Credentials> supplier = settings.credentialsSupplier;
        return supplier == null
                ? new Credentials(settings.username, settings.password)
                : Objects.requireNonNull(supplier.get(), "credentialsSupplier returned null");
    }

    private static boolean check(Session session) throws Exception {
        try {
            return session.check();
        } catch (Throwable failure) {
            throw session.secrets().scrub(failure);
        }
    }

    private static void destroy(Session session) throws Exception {
        try {
            session.destroy();
        } catch (Throwable failure) {
            throw session.secrets().scrub(failure);
        }
    }
}
