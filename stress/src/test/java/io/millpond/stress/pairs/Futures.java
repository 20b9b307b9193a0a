package io.millpond.stress.pairs;

import static io.millpond.stress.race.Move.CANCEL;
import static io.millpond.stress.race.Move.RELEASE;
import static io.millpond.stress.race.Move.TIME_OUT;
import static io.millpond.stress.race.Move.TRY_LEASE;
import static io.millpond.stress.race.Move.TRY_TICKET;
import static io.millpond.stress.race.Move.WAIT;
import static io.millpond.stress.race.Start.FAST_TICKET;
import static io.millpond.stress.race.Start.LEASE_WITH_RESET;
import static io.millpond.stress.race.Start.LEASE_WITH_WAITER;
import static io.millpond.stress.race.Start.SLOW_LEASE;
import static io.millpond.stress.race.Start.SLOW_TICKET;
import static io.millpond.stress.race.Start.TICKET_WITH_WAITER;
import static io.millpond.stress.race.Start.TWO_WITH_WAITERS;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.List;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** Races around a future that waits in line. */
public final class Futures {
    private Futures() {}

    /** A release by CAS meets a waiter on its way in. The housekeeper may not be needed. */
    @JCStressTest
    @State
    @Outcome(id = "(done|ended), asked, sound", expect = ACCEPTABLE, desc = "One side saw the other.")
    @Outcome(id = ".*(after a tick|SLEPT).*", expect = FORBIDDEN, desc = "The wake-up was lost.")
    @Outcome(expect = FORBIDDEN, desc = "The audit found another fault, which the outcome names.")
    public static class ReleaseAgainstArrival {
        private static final Card CARD = new Card(
                List.of(SLOW_LEASE, FAST_TICKET, SLOW_TICKET, LEASE_WITH_RESET), List.of(RELEASE), List.of(WAIT));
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

    /** The oldest waiter cancels or times out as the resource is handed to it. */
    @JCStressTest
    @State
    @Outcome(
            id = "(done|ended), (cancelled|too late|done), sound",
            expect = ACCEPTABLE,
            desc = "The waiter has it, or it went on to the next.")
    @Outcome(id = ".*(LOST|WRONG_COUNT).*", expect = FORBIDDEN, desc = "It went to a waiter that had left.")
    @Outcome(id = ".*(after a tick|SLEPT).*", expect = FORBIDDEN, desc = "The next waiter was not served.")
    @Outcome(expect = FORBIDDEN, desc = "The audit found another fault, which the outcome names.")
    public static class HandOffAgainstDeparture {
        private static final Card CARD = new Card(
                List.of(LEASE_WITH_WAITER, TICKET_WITH_WAITER, TWO_WITH_WAITERS),
                List.of(RELEASE),
                List.of(CANCEL, TIME_OUT));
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

    /** A newcomer arrives as the resource goes to a waiter who is owed it. */
    @JCStressTest
    @State
    @Outcome(id = "(done|ended), missed, sound", expect = ACCEPTABLE, desc = "The waiter got it.")
    @Outcome(id = ".*, lent, .*", expect = FORBIDDEN, desc = "The newcomer overtook the waiter.")
    @Outcome(expect = FORBIDDEN, desc = "The audit found another fault, which the outcome names.")
    public static class HandOffAgainstNewcomer {
        private static final Card CARD = new Card(
                List.of(LEASE_WITH_WAITER, TICKET_WITH_WAITER), List.of(RELEASE), List.of(TRY_LEASE, TRY_TICKET));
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
