package io.millpond.stress.soak;

import com.sun.management.UnixOperatingSystemMXBean;
import io.millpond.stress.rig.Fault;
import io.millpond.stress.rig.Verdict;
import java.lang.management.ManagementFactory;

/** What the process holds at one moment. */
record Footprint(long heapKib, int threads, long files) {
    // How far each swings by chance: workers linger for ten seconds, and the connections may all have been down.
    private static final long HEAP_SWING_KIB = 6 * 1024;
    private static final int THREAD_SWING = 48;
    private static final int FILE_SWING = 32;

    static Footprint measure() {
        ManagementFactory.getMemoryMXBean().gc();
        return new Footprint(
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1024,
                ManagementFactory.getThreadMXBean().getThreadCount(),
                ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                        .getOpenFileDescriptorCount());
    }

    void requireFlatSince(Footprint earlier, Verdict verdict) {
        boolean flat = heapKib <= earlier.heapKib + HEAP_SWING_KIB
                && threads <= earlier.threads + THREAD_SWING
                && files <= earlier.files + FILE_SWING;
        verdict.require(flat, Fault.GROWTH, "from " + earlier + " to " + this);
    }

    @Override
    public String toString() {
        return String.format("%.1f MiB of heap, %d threads, %d files", heapKib / 1024.0, threads, files);
    }
}
