package io.millpond.redis;

import static io.millpond.network.ConnectionAudit.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millpond.PoolConfig;
import io.millpond.PoolUnavailableException;
import io.millpond.network.Certificate;
import io.millpond.network.Load;
import io.millpond.testing.RedisServer;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.authentication.core.SimpleToken;
import redis.clients.authentication.core.TokenAuthConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.DefaultRedisCredentials;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.RedisCredentials;
import redis.clients.jedis.RedisCredentialsProvider;
import redis.clients.jedis.authentication.AuthXManager;

/** URIs, users, TLS, rotating credentials, and keeping passwords secret. */
class RedisLoginTest extends RedisFixture {
    private static final String MARKER = "Xq7marker9Zk";

    private final DefaultJedisClientConfig.Builder adminLogin = patient();
    private final List<RedisServer> servers = new ArrayList<>();
    private RedisServer server;

    @Override
    Jedis connectAsAdmin() {
        return new Jedis(address(server), adminLogin.build());
    }

    @Override
    void stopServers() {
        servers.forEach(RedisServer::close);
    }

    @Test
    void aUriGivesUserPasswordDatabaseAndProtocol() throws Exception {
        start("--requirepass", "p@ss+w:rd/é");
        adminLogin.password("p@ss+w:rd/é");
        addUser("app", "app-password");
        Map<String, String> expected = Map.of(
                uri("redis://:p%40ss+w:rd%2F%C3%A9@", ""), "db=0 .* user=default .*resp=2",
                uri(" REDIS://p%40ss+w%3Ard%2F%C3%A9@", "/\r\n"), "db=0 .* user=default .*resp=2",
                uri("redis://app:app-password@", "/4?protocol=3"), "db=4 .* user=app .*resp=3");
        expected.forEach((uri, info) -> {
            try (RedisPool opened = RedisPool.open(uri, size(1).build());
                    Jedis jedis = opened.getResource()) {
                assertThat(jedis.clientInfo()).containsPattern(info);
                assertThat(jedis.getConnection().getSoTimeout()).isEqualTo(2000);
            }
        });
        assertOpenFails(uri("redis://", ""), "NOAUTH");
        assertOpenFails(uri("redis://app:app-password@", "/99"), "DB index");
        pool = RedisPool.open(URI.create(uri("redis://app:app-password@", "")), size(2).build());
    }

    @Test
    void aUserWhoMayNotPingStillPassesTheCheck() {
        start();
        addUser("narrow", "password", "-ping");
        pool = RedisPool.open(
                uri("redis://narrow:password@", ""),
                size(1).validateAfterIdle(Duration.ZERO).build());
        assertThat(connectionId()).isEqualTo(connectionId());
    }

    @Test
    void aLazyPoolOpensAndGivesItsClientWithoutAServer() {
        start();
        server.kill();
        pool = RedisPool.open(
                address(server),
                DefaultJedisClientConfig.builder().build(),
                size(1).initialSize(0).build());
        assertThat(pool.client()).isNotNull();
        server.restart();
        pool.client().zadd("z", 1, "a");
        assertThat(pool.client().zrangeWithScores("z", 0, -1)).hasSize(1);
    }

    @Test
    @SuppressWarnings("deprecation") // the JVM's default context is what a rediss URI uses
    void redissVerifiesTheCertificateAndTheHost(@TempDir Path folder) throws Exception {
        start(RedisServer.tlsOnly(Certificate.writePem(folder)));
        adminLogin.ssl(true).sslSocketFactory(Certificate.context().getSocketFactory());
        assertOpenFails(uri("rediss://", ""), "PKIX");
        SSLContext before = SSLContext.getDefault();
        SSLContext.setDefault(Certificate.context());
        try {
            assertOpenFails("rediss://localhost:" + server.port(), "matching localhost");
            pool = RedisPool.open(uri("rediss://", "/2"), PoolConfig.fixed(2));
        } finally {
            SSLContext.setDefault(before);
        }
        pool.client().set("k", "over TLS");
        assertThat(pool.client().get("k")).isEqualTo("over TLS");
    }

    @Test
    void credentialsAndTheAddressCanChangeUnderLoad() throws Exception {
        start();
        addUser("user0", "password0");
        RedisServer old = server;
        AtomicReference<HostAndPort> resolved = new AtomicReference<>(address(old));
        AtomicInteger generation = new AtomicInteger();
        pool = RedisPool.open(
                new HostAndPort("redis.test", 6379),
                patient()
                        .hostAndPortMapper(name -> resolved.get())
                        .credentialsProvider(() -> {
                            int now = generation.get();
                            return new DefaultRedisCredentials("user" + now, "password" + now);
                        })
                        .build(),
                size(4).build());
        try (Load load = new Load(
                8,
                failure -> false,
                request -> assertThat(pool.client().echo(request)).isEqualTo(request))) {
            for (int next = 1; next <= 3; next++) {
                load.awaitSuccesses(50);
                addUser("user" + next, "password" + next);
                generation.set(next);
                pool.refresh();
                try (Jedis jedis = pool.getResource()) {
                    assertThat(jedis.aclWhoAmI()).isEqualTo("user" + next);
                }
            }
            try (Jedis oldAdmin = connectAsAdmin()) {
                await(
                        "only the last user is logged in",
                        () -> !oldAdmin.clientList().matches("(?s).*user=user[012].*"));
                start();
                addUser("user3", "password3");
                resolved.set(address(server));
                pool.refresh();
                await("the old server is left", () -> others(oldAdmin) == 0);
            }
            load.awaitSuccesses(50);
        }
        assertThat(pool.stats().createFailures()).isZero();
    }

    @Test
    void aProviderThatWipesItsPasswordServesParallelConnects() {
        start("--requirepass", "password");
        adminLogin.password("password");
        char[] shared = new char[8];
        RedisCredentialsProvider wiping = new RedisCredentialsProvider() {
            @Override
            public void prepare() {
                "password".getChars(0, 8, shared, 0);
            }

            @Override
            public RedisCredentials get() {
                LockSupport.parkNanos(1_000_000); // room for another connect to wipe it
                return new DefaultRedisCredentials(null, shared);
            }

            @Override
            public void cleanUp() {
                Arrays.fill(shared, '\0');
            }
        };
        pool = RedisPool.open(
                address(server), patient().credentialsProvider(wiping).build(), PoolConfig.fixed(12));
        assertThat(pool.stats().createFailures()).isZero();
    }

    @Test
    void aRenewedTokenReplacesTheConnections() throws Exception {
        start();
        addUser("first", "token-first");
        addUser("second", "token-second");
        AtomicReference<String> user = new AtomicReference<>("first");
        AuthXManager tokens = new AuthXManager(TokenAuthConfig.builder()
                .expirationRefreshRatio(0.5f)
                .tokenRequestExecTimeoutInMs(PATIENT_MILLIS)
                .identityProviderConfig(() -> () -> {
                    long now = System.currentTimeMillis();
                    String name = user.get();
                    return new SimpleToken(
                            name, "token-" + name, now + (name.equals("first") ? 400 : 600_000), now, Map.of());
                })
                .build());
        pool = RedisPool.open(address(server), patient().authXManager(tokens).build(), size(1).build());
        user.set("second");
        await("the new token is in use", () -> {
            try (Jedis jedis = pool.getResource()) {
                return jedis.aclWhoAmI().equals("second");
            }
        });
    }

    @Test
    void noFailureShowsThePassword() throws Exception {
        start("--requirepass", "right");
        List<Object> published = new ArrayList<>();
        failInEveryWay(published);
        start("--rename-command", "AUTH", "", "--rename-command", "HELLO", ""); // its errors quote the arguments
        failInEveryWay(published);
        server.kill();
        failInEveryWay(published);

        published.addAll(log.texts());
        assertThat(published.toString())
                .contains("WRONGPASS", "unknown command", "Failed to connect")
                .doesNotContainIgnoringCase(MARKER.substring(0, 8));
    }

    private void failInEveryWay(List<Object> published) throws Exception {
        for (String uri : List.of(
                uri("redis://:" + MARKER + "@", ""),
                uri("redis://" + MARKER + "@", ""),
                uri("redis://app:" + MARKER + "%21@", "/1?protocol=3"),
                uri("redis://app:" + MARKER.repeat(30) + "@", "?protocol=2"))) {
            published.add(RedisUri.parse(uri));
            published.add(trace(catchThrowable(() -> RedisPool.open(uri, size(1).build()))));
        }
        PoolConfig lazy = size(1).initialSize(0)
                .jmx(true)
                .acquireTimeout(Duration.ofMillis(20))
                .build();
        try (RedisPool failing =
                RedisPool.open(address(server), patient().password(MARKER).build(), lazy)) {
            await("a connect has failed", () -> {
                published.add(trace(catchThrowable(failing::getResource)));
                return failing.stats().createFailures() > 0;
            });
            published.addAll(List.of(failing, failing.stats(), failing.stats().problem(), failing.client()));
            Thread.getAllStackTraces().keySet().forEach(thread -> published.add(thread.getName()));
            MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
            Set<ObjectName> names = beans.queryNames(new ObjectName("*millpond*:*"), null);
            assertThat(names).isNotEmpty();
            for (ObjectName name : names) {
                published.add(name);
                for (MBeanAttributeInfo attribute : beans.getMBeanInfo(name).getAttributes()) {
                    published.add(beans.getAttribute(name, attribute.getName()));
                }
            }
        }
    }

    private void start(String... arguments) {
        server = RedisServer.start(arguments);
        servers.add(server);
    }

    private String uri(String before, String after) {
        return before + address(server) + after;
    }

    private void addUser(String name, String password, String... rules) {
        try (Jedis admin = connectAsAdmin()) {
            admin.aclSetUser(name, "on", ">" + password, "~*", "+@all");
            admin.aclSetUser(name, rules);
        }
    }

    private static void assertOpenFails(String uri, String cause) {
        assertThatThrownBy(() -> RedisPool.open(uri, size(1).build()))
                .isInstanceOf(PoolUnavailableException.class)
                .hasStackTraceContaining(cause);
    }

    private static String trace(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
