package io.millpond.redis;

import io.millpond.Lifecycle;
import io.millpond.internal.Secrets;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.DefaultJedisSocketFactory;
import redis.clients.jedis.DefaultRedisCredentials;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisCredentials;
import redis.clients.jedis.RedisCredentialsProvider;
import redis.clients.jedis.exceptions.JedisDataException;

/** Makes logged-in connections, and keeps their passwords out of what it throws. */
final class RedisConnector {
    /** A server that does not know a command quotes its arguments, cut short, so that masking could miss them. */
    private static final String QUOTED_ARGUMENTS = ", with args beginning with";

    private final DefaultJedisSocketFactory sockets;
    private final JedisClientConfig config;

    RedisConnector(DefaultJedisSocketFactory sockets, JedisClientConfig config) {
        this.sockets = sockets;
        this.config = config;
    }

    Lifecycle<RedisConnection> lifecycle() {
        return Lifecycle.of(this::connect, RedisConnection::destroy).validate(connection -> {
            connection.check();
            return true;
        });
    }

    private RedisConnection connect() throws Exception {
        RedisCredentials credentials = currentCredentials();
        JedisClientConfig login = DefaultJedisClientConfig.builder()
                .from(config)
                .authXManager(null)
                .credentials(credentials)
                .build();
        RedisConnection connection = new RedisConnection(sockets, login);
        boolean loggedIn = false;
        try {
            connection.logIn(login);
            loggedIn = true;
            return connection;
        } catch (RuntimeException failure) {
            char[] password = credentials.getPassword();
            throw Secrets.NONE
                    .and(password == null ? null : new String(password))
                    .scrub(withoutQuotedArguments(failure));
        } finally {
            if (!loggedIn) {
                connection.destroy();
            }
        }
    }

    private RedisCredentials currentCredentials() {
        Supplier<RedisCredentials> source =
                config.getAuthXManager() != null ? config.getAuthXManager() : config.getCredentialsProvider();
        if (source == null) {
            return new DefaultRedisCredentials(config.getUser(), config.getPassword());
        }
        if (source instanceof RedisCredentialsProvider provider) {
            // Connects run in parallel, and one's cleanUp may wipe what another has just prepared.
            synchronized (provider) {
                try {
                    provider.prepare();
                    return copyOf(provider.get());
                } finally {
                    provider.cleanUp();
                }
            }
        }
        return copyOf(source.get());
    }

    private static RedisCredentials copyOf(@Nullable RedisCredentials credentials) {
        char[] password = credentials == null ? null : credentials.getPassword();
        return new DefaultRedisCredentials(
                credentials == null ? null : credentials.getUser(), password == null ? null : password.clone());
    }

    private static RuntimeException withoutQuotedArguments(RuntimeException failure) {
        for (Throwable link = failure; link != null; link = link.getCause()) {
            String message = String.valueOf(link.getMessage());
            if (message.contains(QUOTED_ARGUMENTS)) {
                return new JedisDataException(message.substring(0, message.indexOf(QUOTED_ARGUMENTS)));
            }
        }
        return failure;
    }
}
