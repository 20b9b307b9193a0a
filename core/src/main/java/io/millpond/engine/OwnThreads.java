package io.millpond.engine;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The threads that Millpond starts. All are daemons, and they end with the last pool. */
final class OwnThreads {
    private static final long KEEP_ALIVE = 10 * Time.SECOND;
    private static final AtomicInteger WORKER_NUMBER = new AtomicInteger();

    /** Has no bound, so that one pool's hung calls hold up no other; each pool bounds its own calls. */
    private static final ThreadPoolExecutor THREADS = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            TimeUnit.NANOSECONDS,
            new SynchronousQueue<>(),
            task -> track(newThread(task, "millpond-worker-" + WORKER_NUMBER.incrementAndGet())));

    /** For pools that are not keyed. */
    static final Executor WORKERS = newCrew();

    /** Apart from the rest, so that no future's deadline waits behind a backlog of hooks. */
    static final Executor COMPLETIONS = newCrew();

    private static final Set<Thread> STARTED = Collections.newSetFromMap(new WeakHashMap<>());
    private static int openPools;

    private OwnThreads() {}

    /** Returns a queue of its own onto the shared threads. */
    static Executor newCrew() {
        return new Crew(THREADS);
    }

    static boolean tryHandToIdleWorker(Runnable task) {
        return THREADS.getQueue().offer(task);
    }

    /** Returns a thread that inherits neither thread-locals nor a class loader from whoever happens to need it. */
    static Thread newThread(Runnable task, String name) {
        Thread thread = new Thread(null, task, name, 0, false);
        thread.setContextClassLoader(OwnThreads.class.getClassLoader());
        return thread;
    }

    static synchronized Thread track(Thread thread) {
        thread.setDaemon(true);
        STARTED.add(thread);
        return thread;
    }

    static synchronized void poolOpened() {
        if (openPools++ == 0) {
            THREADS.setKeepAliveTime(KEEP_ALIVE, TimeUnit.NANOSECONDS);
        }
    }

    /** The executor is never shut down, because a hung call's late result may still need a worker. */
    static synchronized void poolEnded() {
        if (--openPools == 0) {
            THREADS.setKeepAliveTime(1, TimeUnit.NANOSECONDS);
        }
    }

    /** After the last pool, waits up to a second for the threads to end, as a container checks straight away. */
    static void awaitEndIfUnused() throws InterruptedException {
        long startedAt = System.nanoTime();
        for (Thread thread : othersIfUnused()) {
            while (thread.isAlive() && isUnused() && System.nanoTime() - startedAt < Time.SECOND) {
                thread.join(1);
            }
            forgetIfUnused(thread);
        }
    }

    /** A thread that is stuck in a hung call must not cost every later close its second. */
    private static synchronized void forgetIfUnused(Thread thread) {
        if (openPools == 0) {
            STARTED.remove(thread);
        }
    }

    private static synchronized boolean isUnused() {
        return openPools == 0;
    }

    private static synchronized List<Thread> othersIfUnused() {
        return openPools > 0 || STARTED.contains(Thread.currentThread()) ? List.of() : List.copyOf(STARTED);
    }
}
