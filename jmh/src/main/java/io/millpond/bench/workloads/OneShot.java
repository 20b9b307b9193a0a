package io.millpond.bench.workloads;

import io.millpond.bench.measure.Figure;
import io.millpond.bench.measure.Figures;
import io.millpond.bench.pools.Lender;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.HdrHistogram.DoubleHistogram;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/**
 * A new virtual thread for every loan. Starting the thread costs more than a loan and varies by more, so each task also
 * times its own loan, less the cost of reading the clock.
 */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the state up
public class OneShot {
    private static final int BATCH = 1000;

    private final long[] addedNanos = new long[BATCH];
    private final DoubleHistogram batchMeans = new DoubleHistogram(3);
    private final AtomicReference<Exception> failure = new AtomicReference<>();
    private ThreadFactory threads;
    private Lender lender;

    @Setup
    public void prepare(Subject subject) throws ReflectiveOperationException {
        threads = Threads.virtual();
        lender = subject.lender;
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void batch(Blackhole blackhole) throws Exception {
        CountDownLatch done = new CountDownLatch(BATCH);
        for (int i = 0; i < BATCH; i++) {
            int task = i;
            threads.newThread(() -> borrow(task, blackhole, done)).start();
        }
        done.await();
        if (failure.get() != null) {
            throw failure.get();
        }
        batchMeans.recordValue(Math.max(0, LongStream.of(addedNanos).average().orElseThrow()));
    }

    /** The median leaves out the batches in which a task lost its core. */
    @TearDown(Level.Iteration)
    public void publish() {
        Figures.publish(Figure.ADDED, batchMeans.getValueAtPercentile(50));
        batchMeans.reset();
    }

    private void borrow(int task, Blackhole blackhole, CountDownLatch done) {
        try {
            long start = System.nanoTime();
            long asked = System.nanoTime();
            lender.use(Lender.Work.TOUCH, blackhole);
            long returned = System.nanoTime();
            addedNanos[task] = (returned - asked) - (asked - start);
        } catch (Exception e) {
            failure.set(e);
        } finally {
            done.countDown();
        }
    }
}
