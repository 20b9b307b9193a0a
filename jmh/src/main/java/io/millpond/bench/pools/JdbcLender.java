package io.millpond.bench.pools;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.millpond.jdbc.MillpondDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.stone.beecp.BeeDataSource;
import org.stone.beecp.BeeDataSourceConfig;

/** JDBC pools over the {@link NothingDriver}. */
final class JdbcLender implements Lender {
    private static final String DRIVER = NothingDriver.class.getName();

    private final DataSource source;
    private final AutoCloseable closer;

    private JdbcLender(DataSource source, AutoCloseable closer, Spec spec) throws SQLException {
        this.source = source;
        this.closer = closer;
        // Some pools fill in the background. Holding every connection once waits for that.
        List<Connection> all = new ArrayList<>();
        while (all.size() < spec.initialSize()) {
            all.add(source.getConnection());
        }
        for (Connection connection : all) {
            connection.close();
        }
    }

    static Lender millpond(Spec spec) throws SQLException {
        MillpondDataSource source = new MillpondDataSource();
        source.setDriverClassName(DRIVER);
        source.setUrl(NothingDriver.url(spec));
        source.setPoolConfig(MillpondLeases.sized(spec).build());
        return new JdbcLender(source, source, spec);
    }

    static Lender hikari(Spec spec) throws SQLException {
        HikariConfig config = new HikariConfig();
        config.setDriverClassName(DRIVER);
        config.setJdbcUrl(NothingDriver.url(spec));
        config.setMaximumPoolSize(spec.size());
        config.setMinimumIdle(spec.initialSize());
        config.setInitializationFailTimeout(-1);
        config.setConnectionTimeout(ObjectLender.PATIENCE.toMillis());
        HikariDataSource source = new HikariDataSource(config);
        return new JdbcLender(source, source, spec);
    }

    /** Starts empty and is filled by the constructor, since a borrow can hang if it races with Agroal's own filling. */
    static Lender agroal(Spec spec) throws SQLException {
        AgroalDataSource source = AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                .connectionPoolConfiguration(pool -> pool.maxSize(spec.size())
                        .acquisitionTimeout(ObjectLender.PATIENCE)
                        .connectionFactoryConfiguration(factory -> factory.connectionProviderClassName(DRIVER)
                                .jdbcUrl(NothingDriver.url(spec))
                                .trackJdbcResources(false))));
        return new JdbcLender(source, source, spec);
    }

    static Lender beeCp(Spec spec) throws SQLException {
        BeeDataSourceConfig config = new BeeDataSourceConfig();
        config.setDriverClassName(DRIVER);
        config.setJdbcUrl(NothingDriver.url(spec));
        config.setMaxActive(spec.size());
        config.setInitialSize(spec.initialSize());
        // The semaphore also bounds how many connections are made at once.
        config.setSemaphoreSize(spec.size());
        config.setMaxWait(ObjectLender.PATIENCE.toMillis());
        BeeDataSource source = new BeeDataSource(config);
        return new JdbcLender(source, source, spec);
    }

    @Override
    public <C> void use(Work<C> work, C context) throws Exception {
        try (Connection connection = source.getConnection()) {
            work.run(context, connection);
        }
    }

    @Override
    public void close() throws Exception {
        closer.close();
    }
}
