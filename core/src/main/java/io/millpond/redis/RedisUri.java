package io.millpond.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;

/**
 * A parsed {@code redis[s]://[[user:]password@]host[:port][/database][?protocol=2|3]}. Use it to start from a URI and
 * change what a URI cannot say, such as timeouts. Neither its errors nor {@link #toString()} show the password.
 */
@SuppressWarnings("exports") // a transitive requirement would force Jedis on every user
public final class RedisUri {
    /** Wider than {@link URI#getHost()}, which gives up on the underscores that container names have. */
    private static final Pattern AUTHORITY = Pattern.compile(
            "(?:(?:(?<user>[^:]*):)?(?<password>.*)@)?(?:(?<host>[^:@\\[\\]]+)|\\[(?<ipv6>[^\\]]+)])(?::(?<port>\\d{1,5}))?");

    private static final Pattern DATABASE = Pattern.compile("(?:/(\\d{1,9}))?/?");

    private final boolean tls;
    private final HostAndPort address;
    private final @Nullable String user;
    private final @Nullable String password;
    private final int database;
    private final String query;

    private RedisUri(URI uri) {
        String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
        require(scheme.equals("redis") || scheme.equals("rediss"), "must start with redis:// or rediss://");
        Matcher authority = AUTHORITY.matcher(Objects.toString(uri.getRawAuthority(), ""));
        require(authority.matches(), "must have a host, and may have a numeric port");
        Matcher path = DATABASE.matcher(uri.getRawPath());
        require(path.matches(), "may have only a database number as its path");
        this.query = Objects.toString(uri.getRawQuery(), "").toLowerCase(Locale.ROOT);
        require(query.matches("(protocol=[23])?"), "may have only protocol=2 or protocol=3 as its query");
        require(uri.getRawFragment() == null, "may not have a fragment");
        int port = number(authority.group("port"), Protocol.DEFAULT_PORT);
        require(port >= 1 && port <= 65_535, "must have a port from 1 to 65535");

        this.tls = scheme.equals("rediss");
        this.address =
                new HostAndPort(Objects.requireNonNullElse(authority.group("host"), authority.group("ipv6")), port);
        this.user = decoded(authority.group("user"));
        this.password = decoded(authority.group("password"));
        this.database = number(path.group(1), Protocol.DEFAULT_DATABASE);
        require(user == null || password != null, "has a user but no password");
    }

    /**
     * Parses a URI. Spaces around it and the letter case of its scheme do not matter.
     *
     * @throws IllegalArgumentException if it is not of the form above
     */
    @SuppressWarnings("UnusedException") // the cause quotes the password
    public static RedisUri parse(String text) {
        try {
            return new RedisUri(new URI(text.strip()));
        } catch (URISyntaxException e) {
            throw refusal("is malformed: " + e.getReason());
        }
    }

    /** Returns the host and port. */
    public HostAndPort address() {
        return address;
    }

    /** Returns a new builder that holds the rest of the URI, over Jedis's defaults. */
    @SuppressWarnings("deprecation") // its successor, SslOptions, ignores the JVM's default TLS context
    public DefaultJedisClientConfig.Builder clientConfig() {
        DefaultJedisClientConfig.Builder config = DefaultJedisClientConfig.builder()
                .serverDefaultProtocol()
                .user(user)
                .password(password)
                .database(database)
                .ssl(tls);
        if (query.isEmpty()) {
            return config;
        }
        return query.endsWith("3") ? config.resp3() : config.resp2();
    }

    /** Returns the scheme, host, port and database. */
    @Override
    public String toString() {
        return (tls ? "rediss://" : "redis://") + address + "/" + database;
    }

    private static int number(@Nullable String digits, int fallback) {
        return digits == null ? fallback : Integer.parseInt(digits);
    }

    private static @Nullable String decoded(@Nullable String text) {
        // URLDecoder is for forms, where a plus sign is a space.
        return text == null || text.isEmpty() ? null : URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }

    private static void require(boolean condition, String complaint) {
        if (!condition) {
            throw refusal(complaint);
        }
    }

    /** Quotes nothing: in a URI that does not parse, any part may be a piece of the password. */
    private static IllegalArgumentException refusal(String complaint) {
        return new IllegalArgumentException("The Redis URI " + complaint + ". The form is "
                + "redis[s]://[[user:]password@]host[:port][/database], with the password percent-encoded");
    }
}
