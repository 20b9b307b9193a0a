package io.millpond.bench.workloads;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The kinds of thread that callers run on. */
public final class Threads {
    static final ThreadFactory PLATFORM = task -> {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        return thread;
    };

    private Threads() {}

    /** Reflective, because the module is compiled for Java 17. */
    static ThreadFactory virtual() throws ReflectiveOperationException {
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        return (ThreadFactory)
                Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
    }

    /** An executor for JMH whose threads' ids are all equal modulo 4,096: the worst case for a table indexed by id. */
    public static final class Colliding extends ThreadPoolExecutor {
        /** The constructor that JMH looks for. */
        public Colliding(int threads, String name) {
            super(threads, threads, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Colliding::newThread);
        }

        @SuppressWarnings("deprecation") // threadId() needs JDK 19
        private static Thread newThread(Runnable task) {
            Thread thread = PLATFORM.newThread(task);
            while (thread.getId() % 4096 != 0) {
                thread = PLATFORM.newThread(task);
            }
            return thread;
        }
    }
}
