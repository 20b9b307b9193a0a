package io.millpond.spring;

import static java.util.Map.entry;

import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.springframework.boot.context.properties.bind.Binder;

/** Stops the start while HikariCP's settings remain: to drop {@code auto-commit=false} would change what is written. */
final class HikariLeftovers {
    private static final String PREFIX = "spring.datasource.hikari";

    private static final Map<String, String> ADVICE = Map.ofEntries(
            entry("pool-name", use("name")),
            entry("maximum-pool-size", use("max-size")),
            entry("minimum-idle", use("min-idle")),
            entry("connection-timeout", useWithUnit("acquire-timeout")),
            entry("idle-timeout", useWithUnit("idle-timeout")),
            entry("max-lifetime", useWithUnit("max-lifetime")),
            entry("keepalive-time", useWithUnit("keepalive")),
            entry("leak-detection-threshold", useWithUnit("leak-threshold")),
            entry("validation-timeout", useWithUnit("io-timeout")),
            entry("login-timeout", useWithUnit("io-timeout")),
            entry("initialization-fail-timeout", use("initial-size") + " (0 starts without the database)"),
            entry("register-mbeans", use("jmx")),
            entry("auto-commit", use("auto-commit")),
            entry("read-only", use("read-only")),
            entry("transaction-isolation", use("transaction-isolation")),
            entry("catalog", use("catalog")),
            entry("schema", use("schema")),
            entry("connection-init-sql", use("init-sql")),
            entry("connection-test-query", use("check-sql")),
            entry("data-source-properties", use("driver-properties.*")),
            entry("jdbc-url", "use spring.datasource.url"),
            entry("username", "use spring.datasource.username"),
            entry("password", "use spring.datasource.password"),
            entry("driver-class-name", "use spring.datasource.driver-class-name"),
            entry("data-source-class-name", "use spring.datasource.url, or call setDataSource on your own bean"),
            entry("exception-override-class-name", "call setEvictOn on your own bean"),
            entry("credentials-provider-class-name", "call setCredentialsSupplier on your own bean"),
            entry("allow-pool-suspension", "remove it; suspend() always works"),
            entry("isolate-internal-queries", "remove it; the pool's own SQL never joins a borrower's transaction"));

    private HikariLeftovers() {}

    /** Names the keys, and never their values. */
    static void refuse(Binder binder) {
        Set<String> keys = new TreeSet<>(Keys.under(binder, PREFIX).keySet());
        if (!keys.isEmpty()) {
            throw new IllegalStateException("The data source is Millpond's, so these settings would be ignored:"
                    + keys.stream()
                            .map(key -> "\n  " + PREFIX + "." + key + ": " + adviceFor(key))
                            .collect(Collectors.joining()));
        }
    }

    private static String adviceFor(String key) {
        return ADVICE.entrySet().stream()
                .filter(advice -> Keys.plain(key).startsWith(Keys.plain(advice.getKey())))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("remove it; Millpond has no such setting");
    }

    private static String use(String key) {
        return "use " + MillpondProperties.PREFIX + "." + key;
    }

    private static String useWithUnit(String key) {
        return use(key) + ", with a unit such as 30s";
    }
}
