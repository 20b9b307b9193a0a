package io.millpond.redis;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.JedisSocketFactory;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/** The pooled resource: a Jedis connection that follows its own state and never reconnects. No borrower sees it. */
final class RedisConnection extends Connection {
    private final int database;
    private final int configuredTimeout;

    /** Replaced after the login, whose commands make the configured state. */
    private Session session;

    private boolean dialled;
    private boolean timeoutChanged;

    RedisConnection(JedisSocketFactory sockets, JedisClientConfig config) {
        super(Connection.builder().socketFactory(sockets).clientConfig(config));
        this.database = config.getDatabase();
        this.configuredTimeout = config.getSocketTimeoutMillis();
        this.session = new Session(database);
    }

    void logIn(JedisClientConfig config) {
        initializeFromClientConfig(config);
        // With no password Jedis ignores the replies to its greeting, so only this shows that one was needed.
        check();
        session = new Session(database);
    }

    /** Throws unless the server answers {@code PING}. Telling a user that they may not ping is an answer too. */
    void check() {
        try {
            ping();
        } catch (JedisDataException refusal) {
            if (!String.valueOf(refusal.getMessage()).startsWith("NOPERM")) {
                throw refusal;
            }
        }
    }

    /** Brings back the configured state, with no round trip if it never changed. Returns false if it cannot. */
    boolean restore() {
        if (isBroken() || !session.isRestorable()) {
            return false;
        }
        try {
            if (timeoutChanged) {
                setSoTimeout(configuredTimeout);
                timeoutChanged = false;
            }
            if (session.isWatching()) {
                executeCommand(Protocol.Command.UNWATCH);
            }
            if (session.isAwayFromHome()) {
                select(database);
            }
        } catch (JedisConnectionException | JedisDataException failed) {
            return false;
        }
        session.settled();
        return true;
    }

    void spoil() {
        session.spoil();
    }

    void destroy() throws IOException {
        forceDisconnect();
    }

    /** Jedis calls this before every command, and would open a closed socket again with no login. */
    @Override
    public void connect() {
        if (!dialled) {
            dialled = true;
            super.connect();
        }
    }

    @Override
    public void sendCommand(CommandArguments command) {
        session.sent(command);
        super.sendCommand(command);
    }

    @Override
    public void setSoTimeout(int millis) {
        timeoutChanged = true;
        super.setSoTimeout(millis);
    }

    @Override
    public void setTimeoutInfinite() {
        timeoutChanged = true;
        super.setTimeoutInfinite();
    }

    /** Widened for {@link LoanedConnection}. */
    @Override
    public void flush() {
        super.flush();
    }

    @Override
    protected @Nullable Object readProtocolWithCheckingBroken() {
        try {
            Object reply = super.readProtocolWithCheckingBroken();
            session.replied();
            return reply;
        } catch (JedisDataException error) {
            session.refused(String.valueOf(error.getMessage()));
            throw error;
        }
    }
}
