package io.millpond.bench.workloads;

import io.millpond.bench.pools.Lender;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.Blackhole;

/** The threads keep three quarters of the pool on loan, and each swaps its oldest loan for a new one. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the state up
public class Window {
    private Lender.Rack rack;
    private int held;
    private int oldest;

    @Setup
    public void fill(Subject subject, BenchmarkParams benchmark, Blackhole blackhole) throws Exception {
        held = subject.size * 3 / 4 / benchmark.getThreads();
        rack = subject.lender.forThisThread().rack(held);
        rack.fill(held, blackhole);
    }

    @Benchmark
    public void slide(Blackhole blackhole) throws Exception {
        int slot = oldest;
        oldest = slot + 1 == held ? 0 : slot + 1;
        rack.release(slot);
        rack.acquire(slot, blackhole);
    }
}
