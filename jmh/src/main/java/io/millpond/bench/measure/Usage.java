package io.millpond.bench.measure;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** What the whole JVM has used so far, so a pool's own threads and the collector count against it. */
public record Usage(long nanos, long cpuNanos, long bytes) {
    private static final OperatingSystemMXBean SYSTEM =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private static final ThreadMXBean THREADS = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

    /** Reads the clock and the counters. */
    public static Usage now() {
        return new Usage(System.nanoTime(), SYSTEM.getProcessCpuTime(), allocatedBytes());
    }

    /** The bytes that survive a full collection. */
    public static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    /** How many platform threads are alive. */
    public static int threads() {
        return THREADS.getThreadCount();
    }

    /** What has been used since this reading. */
    public Usage since() {
        Usage now = now();
        return new Usage(now.nanos - nanos, now.cpuNanos - cpuNanos, now.bytes - bytes);
    }

    /** The method is in JDK 17.0.9 and later, but not in the Java 17 API that this is compiled against. */
    private static long allocatedBytes() {
        try {
            return (Long)
                    ThreadMXBean.class.getMethod("getTotalThreadAllocatedBytes").invoke(THREADS);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Counting garbage needs JDK 17.0.9 or later", e);
        }
    }
}
