package io.millpond.bench.pools;

import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.BaseObjectPoolConfig;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;

/** Commons Pool's {@link GenericObjectPool}. */
final class CommonsLender extends ObjectLender<Object> {
    private final GenericObjectPool<Object> pool;

    CommonsLender(Spec spec) throws Exception {
        pool = new GenericObjectPool<>(
                new BasePooledObjectFactory<>() {
                    @Override
                    public Object create() throws InterruptedException {
                        return spec.create();
                    }

                    @Override
                    public PooledObject<Object> wrap(Object resource) {
                        return new DefaultPooledObject<>(resource);
                    }
                },
                sized(spec));
        pool.addObjects(spec.initialSize());
    }

    static <T> GenericObjectPoolConfig<T> sized(Spec spec) {
        GenericObjectPoolConfig<T> config = tuned(new GenericObjectPoolConfig<>());
        config.setMaxTotal(spec.size());
        config.setMaxIdle(spec.size());
        return config;
    }

    static <C extends BaseObjectPoolConfig<?>> C tuned(C config) {
        config.setJmxEnabled(false);
        config.setCollectDetailedStatistics(false);
        return config;
    }

    @Override
    Object acquire() throws Exception {
        return pool.borrowObject();
    }

    @Override
    void release(Object resource) {
        pool.returnObject(resource);
    }

    @Override
    public void close() {
        pool.close();
    }
}
