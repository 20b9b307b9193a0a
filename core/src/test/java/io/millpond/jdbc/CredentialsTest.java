package io.millpond.jdbc;

import static io.millpond.jdbc.AuditedPool.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millpond.testing.PostgresServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each connect reads the credentials and resolves the host afresh. */
class CredentialsTest {
    private static final List<Credentials> USERS =
            List.of(new Credentials("blue", "blue-secret"), new Credentials("green", "green-secret"));

    @ParameterizedTest
    @EnumSource
    void rotatingUnderLoadNeverMixesTwoPairs(Database database) throws Exception {
        for (Credentials user : USERS) {
            addUser(database, user);
        }
        AtomicReference<Credentials> current = new AtomicReference<>(USERS.get(0));
        try (AuditedPool pool = new AuditedPool(database, 3)) {
            pool.source.setUsername(null);
            pool.source.setPassword(null);
            pool.source.setCredentialsSupplier(current::get);
            pool.source.start();
            try (Load load = new Load(pool, 4)) {
                for (int turn = 1; turn <= 6; turn++) {
                    current.set(USERS.get(turn % 2));
                    pool.source.refresh();
                    assertThat(pool.query(database.userSql).toLowerCase(Locale.ROOT))
                            .startsWith(current.get().username());
                    load.awaitProgress();
                }
                assertThat(load.failures).hasValue(0);
            }
            assertThat(pool.source.stats().createFailures()).isZero();
        }
    }

    @Test
    void aPasswordSetAfterTheStartIsUsedForNewConnections() throws Exception {
        Database database = Database.POSTGRES;
        addUser(database, new Credentials("amber", "first-secret"));
        try (AuditedPool pool = new AuditedPool(database, 1)) {
            pool.source.setUsername("amber");
            pool.source.setPassword("first-secret");
            String session = pool.sessionId();
            database.run("ALTER USER amber PASSWORD 'second-secret'");
            pool.source.refresh();
            await("a refused login", () -> pool.source.stats().createFailures() > 0);
            pool.source.setPassword("second-secret");
            assertThat(pool.sessionId()).isNotEqualTo(session);
            assertThatThrownBy(() -> pool.source.setUsername("blue")).isInstanceOf(IllegalStateException.class);
        }
    }

    /** In a JVM of its own, since the JDK reads the name of its hosts file only once. */
    @Test
    void resolvesTheHostNameOnEveryConnect(@TempDir Path folder) throws Exception {
        Path hosts = folder.resolve("hosts");
        Path output = folder.resolve("output");
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Djdk.net.hosts.file=" + hosts,
                        "-cp",
                        System.getProperty("java.class.path"),
                        MovingHost.class.getName(),
                        Database.POSTGRES.url().replace(PostgresServer.HOST, "database.test"),
                        hosts.toString())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(child.waitFor()).as(Files.readString(output)).isZero();
        } finally {
            child.destroyForcibly();
        }
    }

    private static void addUser(Database database, Credentials user) throws SQLException {
        String name = user.username();
        String password = "'" + user.password() + "'";
        switch (database) {
            case H2 -> database.run("CREATE USER IF NOT EXISTS " + name + " PASSWORD " + password + " ADMIN");
            case POSTGRES ->
                database.run("DROP USER IF EXISTS " + name, "CREATE USER " + name + " PASSWORD " + password);
            default -> database.run("GRANT ALL ON test.* TO " + name + " IDENTIFIED BY " + password);
        }
    }

    /** The name resolves, is withdrawn, and comes back at another address. A pool that kept the address would not notice. */
    static final class MovingHost {
        private static final String SERVER_ADDRESS = "SELECT host(inet_server_addr())";

        public static void main(String[] args) throws Exception {
            Security.setProperty("networkaddress.cache.ttl", "0");
            Security.setProperty("networkaddress.cache.negative.ttl", "0");
            Path hosts = Path.of(args[1]);
            try (AuditedPool pool = new AuditedPool(
                    Database.POSTGRES, args[0], AuditedPool.config(1).build())) {
                Files.writeString(hosts, PostgresServer.HOST + " database.test\n");
                assertThat(pool.query(SERVER_ADDRESS)).isEqualTo(PostgresServer.HOST);

                Files.writeString(hosts, "");
                pool.source.refresh();
                await("a failed look-up", () -> pool.source.stats().createFailures() > 0);

                Files.writeString(hosts, PostgresServer.SECOND_HOST + " database.test\n");
                assertThat(pool.query(SERVER_ADDRESS)).isEqualTo(PostgresServer.SECOND_HOST);
            }
        }
    }
}
