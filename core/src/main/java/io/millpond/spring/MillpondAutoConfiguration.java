package io.millpond.spring;

import io.micrometer.core.instrument.binder.MeterBinder;
import io.millpond.ManagedPool;
import io.millpond.jdbc.MillpondDataSource;
import io.millpond.micrometer.PoolMetrics;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.jdbc.DataSourceUnwrapper;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;

/**
 * Applies {@code spring.datasource.millpond.*} to the data source that Spring Boot builds, shows every {@link
 * MillpondDataSource} bean to Actuator, and drains it at shutdown. Spring Boot finds this class by itself.
 */
@AutoConfiguration(
        beforeName = "org.springframework.boot.jdbc.autoconfigure.metrics.DataSourcePoolMetricsAutoConfiguration")
@ConditionalOnClass(DataSourcePoolMetadataProvider.class)
public final class MillpondAutoConfiguration {
    MillpondAutoConfiguration() {}

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static DataSourcePostProcessor millpondDataSourcePostProcessor(Environment environment) {
        return new DataSourcePostProcessor(environment);
    }

    @Bean
    DataSourcePoolMetadataProvider millpondPoolMetadataProvider() {
        return dataSource -> {
            MillpondDataSource pool = poolBehind(dataSource);
            return pool == null ? null : new PoolMetadata(pool);
        };
    }

    private static @Nullable MillpondDataSource poolBehind(DataSource dataSource) {
        return DataSourceUnwrapper.unwrap(dataSource, ManagedPool.class, MillpondDataSource.class);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterBinder.class)
    static final class Metrics {
        @Bean
        MeterBinder millpondMeterBinder(ObjectProvider<DataSource> dataSources) {
            return registry -> dataSources.stream(ObjectProvider.UNFILTERED, false)
                    .map(MillpondAutoConfiguration::poolBehind)
                    .filter(Objects::nonNull)
                    .distinct()
                    .forEach(pool -> new PoolMetrics(pool).bindTo(registry));
        }
    }
}
