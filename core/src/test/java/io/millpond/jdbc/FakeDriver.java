package io.millpond.jdbc;

import io.millpond.PoolConfig;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;

/** A driver whose every object records its calls, and whose answers a test can replace. */
final class FakeDriver {
    /** As in {@code Connection.commit}. */
    final List<String> calls = new CopyOnWriteArrayList<>();

    final Map<String, Callable<?>> answers = new ConcurrentHashMap<>(Map.of("Connection.getAutoCommit", () -> true));

    volatile boolean recording = true;

    /** A pool of one connection that is never checked. */
    MillpondDataSource pool() {
        MillpondDataSource pool = new MillpondDataSource();
        pool.setDataSource(fake(DataSource.class));
        pool.setPoolConfig(AuditedPool.config(1)
                .validateAfterIdle(PoolConfig.NEVER)
                .keepalive(PoolConfig.NEVER)
                .build());
        return pool;
    }

    <T> T fake(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> answer(type, method)));
    }

    static Object zeroOf(Class<?> type) {
        return type == void.class ? null : Array.get(Array.newInstance(type, 1), 0);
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
