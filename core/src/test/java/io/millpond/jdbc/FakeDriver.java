package io.millpond.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.PoolConfig;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTransientConnectionException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;

/** A driver whose every object records its calls, and whose answers a test can replace. Closing it audits its pool. */
final class FakeDriver implements AutoCloseable {
    /** As in {@code Connection.commit}. */
    final List<String> calls = new CopyOnWriteArrayList<>();

    final Map<String, Callable<?>> answers = new ConcurrentHashMap<>(Map.of("Connection.getAutoCommit", () -> true));

    volatile boolean recording = true;

    private final MillpondDataSource pool = new MillpondDataSource();

    /** How often each physical connection was closed. */
    private final Map<Object, Integer> closes = Collections.synchronizedMap(new IdentityHashMap<>());

    private final AtomicInteger open = new AtomicInteger();
    private final AtomicInteger mostOpen = new AtomicInteger();

    /** A pool of one connection that is never checked. */
    MillpondDataSource pool() {
        pool.setDataSource(fake(DataSource.class));
        pool.setPoolConfig(AuditedPool.config(1)
                .validateAfterIdle(PoolConfig.NEVER)
                .keepalive(PoolConfig.NEVER)
                .build());
        return pool;
    }

    @Override
    public void close() {
        answers.keySet().retainAll(Set.of("Connection.getAutoCommit"));
        answers.put("Connection.getAutoCommit", () -> true);
        answers.put("Connection.isValid", () -> true);
        int maxSize = pool.getPoolConfig().maxSize();
        try (pool) {
            borrowAllUnlessClosed(maxSize);
            pool.shutdown().get(AuditedPool.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (Exception e) {
            throw new AssertionError("The audit failed", e);
        }
        assertThat(closes.values()).as("closes of each connection").allMatch(count -> count == 1);
        assertThat(mostOpen).as("most open at once").hasValueLessThanOrEqualTo(maxSize);
    }

    <T> T fake(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> audited(proxy, type, method)));
    }

    static Object zeroOf(Class<?> type) {
        return type == void.class ? null : Array.get(Array.newInstance(type, 1), 0);
    }

    private void borrowAllUnlessClosed(int count) throws Exception {
        List<Connection> held = new ArrayList<>();
        AuditedPool.await("the full pool", () -> {
            try {
                held.add(pool.getConnection());
                return held.size() == count;
            } catch (SQLTransientConnectionException notYet) {
                return false;
            } catch (SQLNonTransientConnectionException closedByTheTest) {
                return true;
            }
        });
        Set<Connection> physical = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Connection connection : held) {
            assertThat(physical.add(((ConnectionGuard) connection).raw()))
                    .as("lent once")
                    .isTrue();
            connection.close();
        }
    }

    private Object audited(Object proxy, Class<?> type, Method method) throws Exception {
        if (method.getName().equals("close")
                && closes.computeIfPresent(proxy, (connection, count) -> count + 1) != null) {
            open.decrementAndGet();
        }
        Object result = answer(type, method);
        if (type == DataSource.class && result instanceof Connection) {
            closes.put(result, 0);
            mostOpen.accumulateAndGet(open.incrementAndGet(), Math::max);
        }
        return result;
    }

    private Object answer(Class<?> type, Method method) throws Exception {
        String call = type.getSimpleName() + "." + method.getName();
        if (recording) {
            calls.add(call);
        }
        Callable<?> answer = answers.get(call);
        if (answer != null) {
            return answer.call();
        }
        Class<?> result = method.getReturnType();
        if (result.isInterface() && result.getPackageName().equals("java.sql")) {
            return fake(result);
        }
        Map<Class<?>, Object> streams = Map.of(
                InputStream.class, InputStream.nullInputStream(),
                OutputStream.class, OutputStream.nullOutputStream(),
                Reader.class, Reader.nullReader(),
                Writer.class, Writer.nullWriter());
        return streams.getOrDefault(result, zeroOf(result));
    }
}
