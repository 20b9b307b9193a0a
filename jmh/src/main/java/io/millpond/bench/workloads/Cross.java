package io.millpond.bench.workloads;

import io.millpond.bench.pools.Lender;
import io.millpond.bench.pools.PaddedInt;
import java.util.concurrent.FutureTask;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** Each benchmark thread acquires, and passes the loans through a ring to a thread of its own that releases them. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the state up
public class Cross {
    /** The most loans in flight between two threads. A power of two. */
    public static final int RING = 128;

    private final PaddedInt acquired = new PaddedInt();
    private final PaddedInt released = new PaddedInt();
    private Lender.Rack ring;
    private FutureTask<Void> releaser;
    private int next;
    private int limit;

    @Setup
    public void start(Subject subject) {
        ring = subject.lender.rack(RING);
        releaser = new FutureTask<>(() -> {
            releaseUntilInterrupted(ring, acquired, released);
            return null;
        });
        Threads.PLATFORM.newThread(releaser).start();
    }

    @Benchmark
    public void pass(Blackhole blackhole) throws Exception {
        if (next == limit) {
            awaitRoom();
        }
        ring.acquire(next & (RING - 1), blackhole);
        acquired.setRelease(++next);
    }

    @TearDown
    public void stop() {
        releaser.cancel(true);
    }

    private void awaitRoom() throws Exception {
        while (next - released.getAcquire() == RING) {
            if (releaser.isDone()) {
                releaser.get(); // throws what stopped it
            }
            Thread.onSpinWait();
        }
        limit = released.getAcquire() + RING;
    }

    /** Static, so that it never reads the cache line where the acquiring thread keeps its place. */
    private static void releaseUntilInterrupted(Lender.Rack ring, PaddedInt acquired, PaddedInt released)
            throws Exception {
        while (!Thread.interrupted()) {
            releaseBatch(ring, acquired.getAcquire(), released);
        }
    }

    private static void releaseBatch(Lender.Rack ring, int end, PaddedInt released) throws Exception {
        int position = released.getPlain();
        if (position == end) {
            Thread.onSpinWait();
        }
        while (position != end) {
            ring.release(position & (RING - 1));
            released.setRelease(++position);
        }
    }
}
