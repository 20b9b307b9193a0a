package io.millpond.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millpond.PoolConfig;
import io.millpond.testing.LogCapture;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A marker password shows in nothing that the pool logs, publishes or throws. */
class SecrecyTest {
    private static final String MARKER = "Marker7x9";

    private final StringBuilder shown = new StringBuilder();
    private final LogCapture log = LogCapture.ofEveryLevel();

    private String shownOrLogged() {
        return shown + String.join("", log.texts());
    }

    @AfterEach
    void noMarkerWasShown() {
        log.close();
        assertThat(shownOrLogged()).doesNotContainIgnoringCase(MARKER);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "MYSQL"})
    void realDriversFailOnEveryUrlForm(Database database) throws Exception {
        String url = database.url();
        String host = "127.0.0.1:" + database.server().port();
        for (String form : List.of(
                url + "?user=nobody&password=" + MARKER,
                url + "?user=nobody&password=" + MARKER + "%zz",
                url.replace(host, host + "x") + "?password=a;" + MARKER,
                url + "?password=" + MARKER + "&connectTimeout=soon&sslMode=none&sslmode=none",
                url + ";user=nobody;password=" + MARKER,
                url.replace(host, host + "x") + "?password=" + MARKER,
                url.replace("jdbc:", "jdbc:no") + "?password=" + MARKER,
                url.replace("jdbc:", "") + "?password=" + MARKER)) {
            failToStart(form);
        }
    }

    @Test
    void driversThatParseUserInfoOrParenthesesFail() throws Exception {
        int port = Database.MYSQL.server().port();
        failToStart("jdbc:mysql://nobody:" + MARKER + "@127.0.0.1:" + port + "/test");
        failToStart("jdbc:mysql://nobody:" + MARKER + "@127.0.0.1:bad/test");
        failToStart("jdbc:mysql://(host=127.0.0.1,port=" + port + ",user=nobody,password=" + MARKER + ")/test");
        // The user name is the address that this driver takes it for.
        failToStart("jdbc:mariadb://127.0.0.1:" + MARKER + "@127.0.0.1:" + port + "/test");
        assertThat(shownOrLogged()).contains("****");
    }

    @Test
    void h2QuotesItsWholeUrl() throws Exception {
        for (String before : List.of("", "a&", "a&b=", "'a'", "{a}", "a?", "a b")) {
            failToStart("jdbc:h2:relative;USER=sa;PASSWORD=" + before + MARKER);
        }
        assertThat(shownOrLogged()).contains("PASSWORD=****");
    }

    @Test
    void aDriverThatPutsThePasswordInEveryFailureAndInToString() throws Exception {
        FakeDriver driver = new FakeDriver();
        driver.answers.put("Connection.toString", () -> MARKER);
        try (driver) {
            MillpondDataSource source = driver.pool();
            source.setCredentialsSupplier(() -> new Credentials("app", MARKER));
            source.setPoolConfig(PoolConfig.builder()
                    .maxSize(2)
                    .jmx(true)
                    .validateAfterIdle(Duration.ZERO)
                    .acquireTimeout(Duration.ofMillis(50))
                    .build());
            driver.answers.put("Connection.isValid", () -> true);
            source.start();
            try (Connection connection = source.getConnection()) {
                shown.append(connection).append(source.loans());
                shown.append(source.getCredentialsSupplier().get());
                connection.setAutoCommit(false);
                for (String call : List.of(
                        "Connection.getAutoCommit",
                        "Connection.isValid",
                        "Connection.close",
                        "DataSource.getConnection")) {
                    driver.answers.put(call, () -> {
                        throw new SQLException(call + " as " + MARKER, new IllegalStateException(MARKER));
                    });
                }
            }
            show(source, catchThrowable(source::getConnection));
            AuditedPool.await("a failed connect", () -> !source.stats().healthy());
            show(source, catchThrowable(source::getConnection));
            AuditedPool.await("the failed close", () -> shownOrLogged().contains("close as"));
        }
        assertThat(shownOrLogged())
                .contains("getAutoCommit as ****", "isValid as ****", "close as ****", "getConnection as ****");
    }

    @Test
    void initSqlThatQuotesASecretDriverProperty() throws Exception {
        try (AuditedPool pool = new AuditedPool(Database.H2, 1)) {
            Properties properties = pool.source.getDriverProperties();
            properties.setProperty("password", MARKER);
            pool.source.setDriverProperties(properties);
            pool.source.setInitSql("LOG IN WITH '" + MARKER + "'");
            show(pool.source, catchThrowable(pool.source::start));
            pool.source.setInitSql(null);
        }
        assertThat(shownOrLogged()).contains("WITH '****'");
    }

    /** The audit then shows that the failure left nothing in the way of a start on a sound URL. */
    private void failToStart(String url) throws Exception {
        try (AuditedPool pool = new AuditedPool(Database.H2, 1)) {
            pool.source.setUrl(url);
            pool.source.setUsername(null);
            pool.source.setPassword(null);
            pool.source.setDriverClassName(null);
            pool.source.setDriverProperties(new Properties());
            show(pool.source, catchThrowable(pool.source::getConnection));
            pool.pointAtTheDatabase();
        }
    }

    private void show(MillpondDataSource source, Throwable failure) throws Exception {
        assertThat(failure).isInstanceOf(SQLException.class);
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        shown.append(trace).append(source).append(source.stats()).append(source.getPoolConfig());
        Thread.getAllStackTraces().keySet().forEach(thread -> shown.append(thread.getName()));
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName name : server.queryNames(new ObjectName("io.millpond*:*"), null)) {
            shown.append(name);
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                shown.append(server.getAttribute(name, attribute.getName()));
            }
        }
    }
}
