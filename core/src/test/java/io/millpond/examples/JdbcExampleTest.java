package io.millpond.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.PoolConfig;
import io.millpond.jdbc.Credentials;
import io.millpond.jdbc.MillpondDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class JdbcExampleTest {
    private final String url = "jdbc:h2:mem:orders;INIT=CREATE TABLE IF NOT EXISTS orders (symbol VARCHAR(8))";
    private final String password = "first-secret";

    @Test
    void writesAnOrder() throws SQLException {
        MillpondDataSource orders = new MillpondDataSource();
        orders.setUrl(url);
        orders.setUsername("app");
        orders.setPassword(password);
        orders.setPoolConfig(PoolConfig.builder().name("orders").maxSize(16).build());

        try (Connection connection = orders.getConnection();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO orders VALUES (?)")) {
            insert.setString(1, "ACME");
            insert.executeUpdate();
        }

        try (orders) {
            assertThat(query(orders, "SELECT symbol FROM orders")).isEqualTo("ACME");
        }
    }

    @Test
    void rotatesCredentials() throws SQLException {
        try (MillpondDataSource orders = new MillpondDataSource()) {
            orders.setUrl(
                    "jdbc:h2:mem:rotation;DB_CLOSE_DELAY=-1;INIT=CREATE USER IF NOT EXISTS app2 PASSWORD 'next' ADMIN");
            orders.setPoolConfig(PoolConfig.fixed(1));
            String newPassword = "next";

            AtomicReference<Credentials> login = new AtomicReference<>(new Credentials("app", password));
            orders.setCredentialsSupplier(login::get);
            orders.start();

            login.set(new Credentials("app2", newPassword));
            orders.refresh(); // loans finish; no older connection is lent again

            assertThat(query(orders, "SELECT CURRENT_USER")).isEqualTo("APP2");
        }
    }

    private static String query(MillpondDataSource source, String sql) throws SQLException {
        try (Connection connection = source.getConnection();
                ResultSet results = connection.createStatement().executeQuery(sql)) {
            results.next();
            return results.getString(1);
        }
    }
}
