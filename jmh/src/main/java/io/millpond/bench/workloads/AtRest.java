package io.millpond.bench.workloads;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.millpond.bench.measure.Figure;
import io.millpond.bench.measure.Figures;
import io.millpond.bench.measure.Usage;
import io.millpond.bench.pools.Contender;
import io.millpond.bench.pools.Lender;
import io.millpond.bench.pools.Spec;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;
import org.openjdk.jmh.infra.IterationParams;

/** What full pools cost while no one uses them. They get as long to settle as they are then watched for. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@SuppressWarnings("NullAway.Init") // JMH sets the state up
public class AtRest {
    @Param("MILLPOND")
    Contender contender;

    @Param("1")
    int pools;

    @Param("16")
    int size;

    @Benchmark
    public void idle(IterationParams iteration, Blackhole blackhole) throws Exception {
        int threadsBefore = Usage.threads();
        long heapBefore = heapWithBareResources(blackhole);
        List<Lender> lenders = new ArrayList<>();
        for (int i = 0; i < pools; i++) {
            lenders.add(contender.open(Spec.full(size, 1)));
        }
        Figures.publish(Figure.FOOTPRINT, (double) (Usage.liveHeap() - heapBefore) / (pools * size));

        long nanos = iteration.getTime().convertTo(NANOSECONDS);
        NANOSECONDS.sleep(nanos);
        Usage start = Usage.now();
        NANOSECONDS.sleep(nanos);
        Usage used = start.since();
        Figures.publish(Figure.IDLE_CPU, 100.0 * used.cpuNanos() / used.nanos());
        Figures.publish(Figure.THREADS, Usage.threads() - threadsBefore);
        for (Lender lender : lenders) {
            lender.close();
        }
    }

    /** The heap with as many resources in an array, so that the footprint is what a pool adds to them. */
    private long heapWithBareResources(Blackhole blackhole) {
        Object[] resources =
                Stream.generate(Object::new).limit((long) pools * size).toArray();
        long heap = Usage.liveHeap();
        blackhole.consume(resources);
        return heap;
    }
}
