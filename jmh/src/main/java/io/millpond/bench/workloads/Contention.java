package io.millpond.bench.workloads;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.millpond.bench.measure.Crowd;
import io.millpond.bench.pools.Lender;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.IterationParams;

/** More callers than resources. One iteration is one run of a new {@link Crowd}. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
public class Contention {
    private static final long SPIN_NANOS = 300;
    private static final long PARK_NANOS = 100_000;

    @Param("16")
    int callers;

    @Benchmark
    public void hot(Subject subject, IterationParams iteration) throws Exception {
        run(subject.lender, iteration, Threads.PLATFORM, Borrower::spin);
    }

    @Benchmark
    public void io(Subject subject, IterationParams iteration) throws Exception {
        run(subject.lender, iteration, Threads.PLATFORM, Borrower::park);
    }

    @Benchmark
    public void virtual(Subject subject, IterationParams iteration) throws Exception {
        run(subject.lender, iteration, Threads.virtual(), Borrower::park);
    }

    private void run(Lender lender, IterationParams iteration, ThreadFactory threads, Lender.Work<Borrower> hold)
            throws Exception {
        new Crowd(callers)
                .run(
                        threads,
                        () -> new Borrower(lender.forThisThread(), hold),
                        iteration.getTime().convertTo(NANOSECONDS));
    }

    private static final class Borrower implements Crowd.Caller {
        private final Lender lender;
        private final Lender.Work<Borrower> hold;
        private long servedAt;

        Borrower(Lender lender, Lender.Work<Borrower> hold) {
            this.lender = lender;
            this.hold = hold;
        }

        @Override
        public long call() throws Exception {
            lender.use(hold, this);
            return servedAt;
        }

        void spin(Object resource) {
            servedAt = System.nanoTime();
            while (System.nanoTime() - servedAt < SPIN_NANOS) {
                Thread.onSpinWait();
            }
        }

        /** Parks again if woken early: a permit left over from the pool's own wake-up must not shorten the hold. */
        void park(Object resource) {
            servedAt = System.nanoTime();
            for (long left = PARK_NANOS; left > 0; left = servedAt + PARK_NANOS - System.nanoTime()) {
                LockSupport.parkNanos(left);
            }
        }
    }
}
