package io.millpond.bench.workloads;

import io.millpond.bench.pools.Contender;
import io.millpond.bench.pools.Lender;
import io.millpond.bench.pools.Spec;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The pool under test, full from the start. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the state up
public class Subject {
    @Param("MILLPOND")
    Contender contender;

    @Param("16")
    int size;

    @Param("1")
    int keys;

    Lender lender;

    @Setup
    public void open() throws Exception {
        lender = contender.open(Spec.full(size, keys));
    }

    @TearDown
    public void close() throws Exception {
        lender.close();
    }
}
