package io.millpond.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;

/** What tests need to know of the running JVM. */
public final class Jvm {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private Jvm() {}

    /** Returns an executor with a virtual thread per task, or skips the test. */
    public static ExecutorService virtualThreads() throws ReflectiveOperationException {
        assumeTrue(Runtime.version().feature() >= 21, "Virtual threads need JDK 21 or later");
        return (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    }

    /** The least that this thread allocated in several runs, as linking and compiling allocate now and then. */
    public static long bytesAllocatedBy(Rig.Step step) throws Exception {
        long least = Long.MAX_VALUE;
        for (int run = 0; run < 8 && least > 0; run++) {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            step.run();
            least = Math.min(least, THREADS.getCurrentThreadAllocatedBytes() - before);
        }
        return least;
    }

    public static long liveHeapBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    public static long threadsStarted() {
        return THREADS.getTotalStartedThreadCount();
    }

    /** The processor time of the living platform threads whose names match. */
    public static long cpuNanos(Predicate<String> names) {
        return Arrays.stream(THREADS.getThreadInfo(THREADS.getAllThreadIds()))
                .filter(thread -> thread != null && names.test(thread.getThreadName()))
                .mapToLong(thread -> Math.max(0, THREADS.getThreadCpuTime(thread.getThreadId())))
                .sum();
    }

    public static long ownCpuNanos() {
        return THREADS.getCurrentThreadCpuTime();
    }
}
