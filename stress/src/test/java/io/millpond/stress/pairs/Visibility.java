package io.millpond.stress.pairs;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.millpond.Lease;
import io.millpond.Lifecycle;
import io.millpond.Pool;
import io.millpond.stress.rig.Clockwork;
import java.util.concurrent.ThreadLocalRandom;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/**
 * One holder's plain writes reach the next, after a release by store, by CAS and through the queue. The resource is a
 * bare array, because an instrumented one would order the two holders itself.
 */
@JCStressTest
@State
@Outcome(id = "1, 1", expect = ACCEPTABLE, desc = "The next holder saw both writes.")
@Outcome(id = "-1, -1", expect = ACCEPTABLE, desc = "The resource was still on loan.")
@Outcome(expect = FORBIDDEN, desc = "The next holder saw the resource as it was before the loan ended.")
public class Visibility {
    private static final int ATTEMPTS = 16;

    private final StartingLine line = new StartingLine();
    private Pool<int[]> pool;

    @Actor
    public void holder() {
        pool = Pool.open(
                Lifecycle.of(() -> new int[2], cells -> {}),
                new Clockwork().settings().maxSize(1).build());
        if (ThreadLocalRandom.current().nextBoolean()) {
            pool.tryAcquire().close();
        }
        if (ThreadLocalRandom.current().nextBoolean()) {
            try (Lease<int[]> lease = pool.tryAcquire()) {
                write(lease.get());
            }
        } else {
            long ticket = pool.tickets().tryAcquire();
            write(pool.tickets().get(ticket));
            pool.tickets().release(ticket);
        }
    }

    @Actor
    public void nextHolder(II_Result result) {
        line.cross();
        Lease<int[]> lease = null;
        for (int attempt = 0; attempt < ATTEMPTS && lease == null; attempt++) {
            lease = pool.tryAcquire();
        }
        int[] cells = lease == null ? new int[] {-1, -1} : lease.get();
        result.r1 = cells[0];
        result.r2 = cells[1];
    }

    private void write(int[] cells) {
        line.cross();
        cells[0] = 1;
        cells[1] = 1;
    }
}
