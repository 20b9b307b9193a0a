package io.millpond.stress.lincheck;

import io.millpond.stress.race.Audit;
import io.millpond.stress.race.Move;
import io.millpond.stress.race.Scene;
import java.util.concurrent.atomic.AtomicInteger;
import org.jetbrains.lincheck.datastructures.Validate;

/**
 * What Lincheck calls, on a new instance for each interleaving. The audit is the judge, not linearizability, because
 * {@code tryAcquire} may miss a resource that is in transit.
 */
public final class Players {
    /** Lincheck takes whatever a move throws for its result, so that must be noticed here. */
    private final AtomicInteger unfinished = new AtomicInteger();

    private Scene scene;
    private String finding;

    public void arrange(Race race) {
        scene = Instrumented.arrange(race.start(), race.moves());
        unfinished.set(race.moves().size());
    }

    public String play(Move move) {
        String seen = scene.play(move);
        unfinished.decrementAndGet();
        return seen;
    }

    public void audit() {
        finding = unfinished.get() == 0 ? scene.audit() : "A move threw";
    }

    /** Lincheck's memory is sequentially consistent, so here no store is late and no waiter may need a tick. */
    @Validate
    public void validate() {
        if (!Audit.SOUND.equals(finding)) {
            throw new IllegalStateException(finding + " (" + scene + ")");
        }
    }
}
