package io.millpond.bench.pools;

import io.millpond.KeyedPool;
import io.millpond.Lease;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.apache.commons.pool2.BaseKeyedPooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericKeyedObjectPool;
import org.apache.commons.pool2.impl.GenericKeyedObjectPoolConfig;

/** Keyed pools, full at the start, that lend from a random key each time. */
abstract class KeyedLender implements Lender {
    final String[] keys;

    private KeyedLender(Spec spec) {
        keys = IntStream.range(0, spec.keys()).mapToObj(key -> "host-" + key).toArray(String[]::new);
    }

    final String randomKey() {
        return keys[ThreadLocalRandom.current().nextInt(keys.length)];
    }

    static final class Millpond extends KeyedLender {
        private final KeyedPool<String, Object> pool;

        Millpond(Spec spec) throws InterruptedException {
            super(spec);
            pool = KeyedPool.open(
                    key -> MillpondLeases.lifecycle(spec),
                    MillpondLeases.sized(spec).build(),
                    spec.size() * spec.keys());
            for (String key : keys) {
                holdAtOnce(key, spec.size());
            }
        }

        /** Keys start lazily, so it takes loans to fill one. */
        private void holdAtOnce(String key, int count) throws InterruptedException {
            if (count > 0) {
                try (Lease<Object> held = pool.acquire(key)) {
                    holdAtOnce(key, count - 1);
                }
            }
        }

        @Override
        public <C> void use(Work<C> work, C context) throws Exception {
            try (Lease<Object> lease = pool.acquire(randomKey())) {
                work.run(context, lease.get());
            }
        }

        @Override
        public void close() {
            pool.close();
        }
    }

    static final class Commons extends KeyedLender {
        private final GenericKeyedObjectPool<String, Object> pool;

        Commons(Spec spec) throws Exception {
            super(spec);
            GenericKeyedObjectPoolConfig<Object> config = CommonsLender.tuned(new GenericKeyedObjectPoolConfig<>());
            config.setMaxTotalPerKey(spec.size());
            config.setMaxIdlePerKey(spec.size());
            config.setMaxTotal(spec.size() * spec.keys());
            // Otherwise every return looks through all the keys for a waiter.
            config.setReuseCapacityOnReturn(false);
            pool = new GenericKeyedObjectPool<>(
                    new BaseKeyedPooledObjectFactory<>() {
                        @Override
                        public Object create(String key) throws InterruptedException {
                            return spec.create();
                        }

                        @Override
                        public PooledObject<Object> wrap(Object resource) {
                            return new DefaultPooledObject<>(resource);
                        }
                    },
                    config);
            for (String key : keys) {
                pool.addObjects(key, spec.size());
            }
        }

        @Override
        public <C> void use(Work<C> work, C context) throws Exception {
            String key = randomKey();
            Object resource = pool.borrowObject(key);
            try {
                work.run(context, resource);
            } finally {
                pool.returnObject(key, resource);
            }
        }

        @Override
        public void close() {
            pool.close();
        }
    }
}
