package io.millpond.stress.pairs;

import static io.millpond.stress.race.Move.BLOCK;
import static io.millpond.stress.race.Move.INTERRUPT_AND_RELEASE;
import static io.millpond.stress.race.Move.RELEASE;
import static io.millpond.stress.race.Move.RELEASE_AND_INTERRUPT;
import static io.millpond.stress.race.Move.SHUTDOWN;
import static io.millpond.stress.race.Move.TIME_OUT_AND_RELEASE;
import static io.millpond.stress.race.Start.FAST_LEASE;
import static io.millpond.stress.race.Start.FAST_TICKET;
import static io.millpond.stress.race.Start.LEASE_WITH_RESET;
import static io.millpond.stress.race.Start.SLOW_LEASE;
import static io.millpond.stress.race.Start.SLOW_TICKET;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.List;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** Races around a thread that parks in line. */
public final class BlockedThreads {
    private BlockedThreads() {}

    /** A release by CAS, or a shutdown, meets a thread on its way to park. No housekeeper runs. */
    @JCStressTest
    @State
    @Outcome(id = "(done|ended), (lent|closed), sound", expect = ACCEPTABLE, desc = "The thread was served or refused.")
    @Outcome(id = ".*SLEPT.*", expect = FORBIDDEN, desc = "The wake-up was lost.")
    @Outcome(expect = FORBIDDEN, desc = "The audit found another fault, which the outcome names.")
    public static class ReleaseAgainstArrival {
        private static final Card CARD = new Card(
                List.of(SLOW_LEASE, FAST_TICKET, SLOW_TICKET, LEASE_WITH_RESET),
                List.of(RELEASE, SHUTDOWN),
                List.of(BLOCK));
        private final Duel duel = new Duel(CARD);

        @Actor
        public void first(LLL_Result result) {
            duel.first(result);
        }

        @Actor
        public void second() {
            duel.second();
        }
    }

    /** A release by store meets a thread on its way to park, and the housekeeper runs. */
    @JCStressTest
    @State
    @Outcome(id = "done, lent, sound", expect = ACCEPTABLE, desc = "The thread was served.")
    @Outcome(id = ".*SLEPT.*", expect = FORBIDDEN, desc = "Not even the housekeeper found the resource.")
    @Outcome(expect = FORBIDDEN, desc = "The audit found another fault, which the outcome names.")
    public static class StoreAgainstArrival {
        private static final Card CARD = new Card(List.of(FAST_LEASE), List.of(RELEASE), List.of(BLOCK));
        private final Duel duel = new Duel(CARD, true);

        @Actor
        public void first(LLL_Result result) {
            duel.first(result);
        }

        @Actor
        public void second() {
            duel.second();
        }
    }

    /** A thread is interrupted or times out as a resource comes free. */
    @JCStressTest
    @State
    @Outcome(
            id = "done, (lent|interrupted|timed out), sound",
            expect = ACCEPTABLE,
            desc = "The thread has it, or it went back.")
    @Outcome(id = ".*(LOST|WRONG_COUNT).*", expect = FORBIDDEN, desc = "It went to a thread that had left.")
    @Outcome(expect = FORBIDDEN, desc = "The audit found another fault, which the outcome names.")
    public static class HandOffAgainstGivingUp {
        private static final Card CARD = new Card(
                List.of(SLOW_LEASE, FAST_TICKET),
                List.of(RELEASE_AND_INTERRUPT, INTERRUPT_AND_RELEASE, TIME_OUT_AND_RELEASE),
                List.of(BLOCK));
        private final Duel duel = new Duel(CARD);

        @Actor
        public void first(LLL_Result result) {
            duel.first(result);
        }

        @Actor
        public void second() {
            duel.second();
        }
    }
}
