package io.millpond.bench.workloads;

import io.millpond.bench.measure.Figures;
import io.millpond.bench.pools.Lender;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** Times every loan of one thread. The times include one reading of the clock. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the state up
public class Latency {
    private final Histogram nanos = new Histogram(TimeUnit.MINUTES.toNanos(1), 2);
    private Lender lender;

    @Setup
    public void join(Subject subject) throws Exception {
        lender = subject.lender.forThisThread();
    }

    @Benchmark
    public void timed(Blackhole blackhole) throws Exception {
        long start = System.nanoTime();
        lender.use(Lender.Work.TOUCH, blackhole);
        nanos.recordValue(System.nanoTime() - start);
    }

    @TearDown(Level.Iteration)
    public void publish() {
        Figures.publish(nanos);
        nanos.reset();
    }
}
