package io.millpond.network;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** Work on a thread of its own: a virtual one where the JDK has them. */
public final class Background<T> {
    private final FutureTask<T> task;
    private final Thread thread;

    public Background(Callable<T> work) {
        task = new FutureTask<>(work);
        thread = start(task);
    }

    public void interrupt() {
        thread.interrupt();
    }

    public T result() throws Exception {
        return task.get(30, SECONDS);
    }

    private static Thread start(Runnable task) {
        if (Runtime.version().feature() < 21) {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            thread.start();
            return thread;
        }
        try {
            return (Thread)
                    Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("JDK 21 has virtual threads", e);
        }
    }
}
