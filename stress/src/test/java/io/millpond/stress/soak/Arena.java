package io.millpond.stress.soak;

import io.millpond.ManagedPool;
import java.time.Duration;

/** One pool in the soak, with its callers and its faults. */
abstract class Arena {
    final Crew crew;

    Arena(Crew crew) {
        this.crew = crew;
    }

    abstract ManagedPool pool();

    /** The size that the pool starts with, and never exceeds. */
    abstract int size();

    abstract void startCallers();

    /** Once the callers and the faults have stopped: checks that the pool is whole again, and closes it. */
    abstract void audit() throws Exception;

    /** Does one thing to the pool that its callers would rather it did not. */
    void sabotage() {
        ManagedPool pool = pool();
        switch (Crew.below(3)) {
            case 0 -> {
                // Mostly back to the full size, where one resource too many would show.
                int max = Crew.below(3) == 0 ? 1 + Crew.below(size()) : size();
                pool.resize(Crew.below(max + 1), max);
                crew.countFault("resize");
            }
            case 1 -> {
                refresh();
                crew.countFault("refresh");
            }
            default -> {
                pool.suspend();
                Crew.pause(Duration.ofMillis(2));
                pool.resume();
                crew.countFault("suspend");
            }
        }
    }

    void refresh() {
        pool().refresh();
    }
}
