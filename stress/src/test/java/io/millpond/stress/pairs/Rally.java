package io.millpond.stress.pairs;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.millpond.Lease;
import io.millpond.Lifecycle;
import io.millpond.Pool;
import io.millpond.stress.rig.Clockwork;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;

/**
 * A release through the queue meets a future on its way in, many times over on one pool. A missing fence shows only in
 * compiled code and for nanoseconds, which a test that makes a pool for each race is too slow to hit.
 */
@JCStressTest
@State
@Outcome(id = "0", expect = ACCEPTABLE, desc = "In each round, one side saw the other.")
@Outcome(expect = FORBIDDEN, desc = "This many wake-ups were lost.")
public class Rally {
    private static final int ROUNDS = 200;
    private static final Duration TICK = Duration.ofMillis(1);

    private final List<StartingLine> rounds =
            Stream.generate(StartingLine::new).limit(ROUNDS).toList();
    private final Clockwork clockwork = new Clockwork();

    /** The reset hook keeps the resource off the watchlist, where the waiter would find it without the queue. */
    private final Pool<Object> pool = Pool.open(
            Lifecycle.of(Object::new, resource -> {}).reset(resource -> {}),
            clockwork.settings().maxSize(1).build());

    private volatile CompletableFuture<Lease<Object>> asked;

    @Actor
    public void holder(I_Result result) {
        int lost = 0;
        Lease<Object> lease = pool.tryAcquire();
        for (StartingLine round : rounds) {
            round.cross();
            lease.close();
            StartingLine.spinUntil(() -> asked != null);
            lost += pool.stats().waiting();
            clockwork.advance(TICK);
            lease = asked.getNow(null);
            asked = null;
        }
        result.r1 = lost;
    }

    @Actor
    public void waiter() {
        for (StartingLine round : rounds) {
            round.cross();
            asked = pool.acquireAsync();
        }
    }
}
