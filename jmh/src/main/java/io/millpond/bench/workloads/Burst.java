package io.millpond.bench.workloads;

import io.millpond.bench.measure.Figure;
import io.millpond.bench.measure.Figures;
import io.millpond.bench.pools.Contender;
import io.millpond.bench.pools.Lender;
import io.millpond.bench.pools.Spec;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * Callers arrive together at an empty pool, and each keeps its resource until all have one. The time includes opening
 * the pool, because some pools start to fill then.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@SuppressWarnings("NullAway.Init") // JMH sets the state up
public class Burst {
    @Param("MILLPOND")
    Contender contender;

    @Param("50")
    int callers;

    @Param("150")
    int createMillis;

    @Setup
    public void loadClasses() throws Exception {
        serveAll(Spec.cold(callers, 1));
    }

    @Benchmark
    public void arrive() throws Exception {
        Figures.publish(Figure.ALL_SERVED, (double) serveAll(Spec.cold(callers, createMillis)));
    }

    private long serveAll(Spec spec) throws Exception {
        CountDownLatch unserved = new CountDownLatch(callers);
        List<FutureTask<Void>> tasks = new ArrayList<>();
        long start = System.nanoTime();
        try (Lender lender = contender.open(spec)) {
            for (int i = 0; i < callers; i++) {
                FutureTask<Void> task = new FutureTask<>(() -> {
                    holdUntilAllServed(lender, unserved);
                    return null;
                });
                tasks.add(task);
                Threads.PLATFORM.newThread(task).start();
            }
            unserved.await();
            long nanos = System.nanoTime() - start;
            for (FutureTask<Void> task : tasks) {
                task.get();
            }
            return nanos;
        }
    }

    private static void holdUntilAllServed(Lender lender, CountDownLatch unserved) throws Exception {
        try {
            lender.use(
                    (latch, resource) -> {
                        latch.countDown();
                        latch.await();
                    },
                    unserved);
        } catch (Exception e) {
            unserved.countDown(); // so that the others finish, and the failure is seen
            throw e;
        }
    }
}
