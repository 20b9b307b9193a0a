package io.millpond.bench.workloads;

import io.millpond.bench.pools.Lender;
import java.sql.Connection;
import java.sql.PreparedStatement;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** Loans that begin and end in one call. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the state up
public class Loop {
    private static final Lender.Work<Blackhole> STATEMENT = (blackhole, connection) -> {
        try (PreparedStatement statement = ((Connection) connection).prepareStatement("INSERT INTO t VALUES (?)")) {
            blackhole.consume(statement.execute());
        }
    };

    private Lender lender;

    @Setup
    public void join(Subject subject) throws Exception {
        lender = subject.lender.forThisThread();
    }

    @Benchmark
    public void cycle(Blackhole blackhole) throws Exception {
        lender.use(Lender.Work.TOUCH, blackhole);
    }

    @Benchmark
    @OperationsPerInvocation(4)
    public void nested(Blackhole blackhole) throws Exception {
        lender.useFour(blackhole);
    }

    @Benchmark
    public void statement(Blackhole blackhole) throws Exception {
        lender.use(STATEMENT, blackhole);
    }
}
