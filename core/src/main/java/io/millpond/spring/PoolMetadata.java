package io.millpond.spring;

import io.millpond.jdbc.MillpondDataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.metadata.AbstractDataSourcePoolMetadata;

/** Feeds Actuator's {@code jdbc.connections.*} gauges and its health check, without starting the pool. */
final class PoolMetadata extends AbstractDataSourcePoolMetadata<MillpondDataSource> {
    PoolMetadata(MillpondDataSource pool) {
        super(pool);
    }

    @Override
    public Integer getActive() {
        return getDataSource().stats().active();
    }

    @Override
    public Integer getIdle() {
        return getDataSource().stats().idle();
    }

    @Override
    public Integer getMax() {
        return getDataSource().getPoolConfig().maxSize();
    }

    @Override
    public Integer getMin() {
        return getDataSource().getPoolConfig().minIdle();
    }

    @Override
    public @Nullable String getValidationQuery() {
        return getDataSource().getCheckSql();
    }

    @Override
    public Boolean getDefaultAutoCommit() {
        return getDataSource().isAutoCommit();
    }
}
