package io.millpond.spring;

import static java.lang.System.Logger.Level.WARNING;

import io.millpond.PoolConfig;
import io.millpond.jdbc.MillpondDataSource;
import java.sql.SQLException;
import java.time.Duration;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.DestructionAwareBeanPostProcessor;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.Ordered;
import org.springframework.core.PriorityOrdered;
import org.springframework.core.env.Environment;

/**
 * Configures Spring Boot's own bean rather than replacing it, so that service connections, lazy fetching and all else
 * that Boot does for a data source still work.
 */
final class DataSourcePostProcessor
        implements DestructionAwareBeanPostProcessor, SmartInitializingSingleton, PriorityOrdered {
    private static final System.Logger LOG = System.getLogger(MillpondAutoConfiguration.class.getName());
    private static final String MAIN_BEAN = "dataSource";

    private final Binder binder;
    private final MillpondProperties properties;
    private final Duration shutdownTimeout;
    private volatile boolean applied;

    DataSourcePostProcessor(Environment environment) {
        binder = Binder.get(environment);
        properties = new MillpondProperties(binder);
        shutdownTimeout = properties.shutdownTimeout();
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        if (bean instanceof MillpondDataSource pool && beanName.equals(MAIN_BEAN)) {
            HikariLeftovers.refuse(binder);
            properties.applyTo(pool);
            applied = true;
        }
        return bean;
    }

    /** Left to JPA or a migration, the first connects would have to fit in the acquire timeout. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof MillpondDataSource pool && beanName.equals(MAIN_BEAN) && hasShortTimeout(pool)) {
            try {
                pool.start();
            } catch (SQLException failure) {
                LOG.log(WARNING, "Pool " + pool.name() + " will start on first use instead: " + failure.getMessage());
            }
        }
        return bean;
    }

    @Override
    public void afterSingletonsInstantiated() {
        // Not an error, since tests replace the data source; and a lazy bean may be yet to come.
        boolean lazy =
                binder.bind("spring.main.lazy-initialization", Boolean.class).orElse(false);
        if (!applied && !lazy && properties.configuresAPool()) {
            LOG.log(
                    WARNING,
                    MillpondProperties.PREFIX + ".* has no effect, because the bean named " + MAIN_BEAN
                            + " is not a MillpondDataSource. Set spring.datasource.type="
                            + MillpondDataSource.class.getName());
        }
    }

    @Override
    public boolean requiresDestruction(Object bean) {
        return bean instanceof MillpondDataSource;
    }

    @Override
    public void postProcessBeforeDestruction(Object bean, String beanName) {
        if (bean instanceof MillpondDataSource pool) {
            pool.close(shutdownTimeout);
        }
    }

    /** Before anything that wraps the bean or borrows from it. */
    @Override
    public int getOrder() {
        return Ordered.HIGHEST_PRECEDENCE + 2;
    }

    private static boolean hasShortTimeout(MillpondDataSource pool) {
        return pool.getPoolConfig()
                        .acquireTimeout()
                        .compareTo(PoolConfig.defaults().acquireTimeout())
                < 0;
    }
}
