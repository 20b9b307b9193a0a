package io.millpond.stress.pairs;

import static io.millpond.stress.race.Move.EXPIRE;
import static io.millpond.stress.race.Move.INVALIDATE;
import static io.millpond.stress.race.Move.KEEPALIVE;
import static io.millpond.stress.race.Move.MARK_STALE;
import static io.millpond.stress.race.Move.RELEASE;
import static io.millpond.stress.race.Move.SHED_IDLE;
import static io.millpond.stress.race.Move.TRY_LEASE;
import static io.millpond.stress.race.Move.TRY_TICKET;
import static io.millpond.stress.race.Start.FAST_LEASE;
import static io.millpond.stress.race.Start.FAST_TICKET;
import static io.millpond.stress.race.Start.LEASE_WITH_RESET;
import static io.millpond.stress.race.Start.LEASE_WITH_WAITER;
import static io.millpond.stress.race.Start.NEVER_LENT;
import static io.millpond.stress.race.Start.RETURNED;
import static io.millpond.stress.race.Start.SLOW_LEASE;
import static io.millpond.stress.race.Start.SLOW_TICKET;
import static io.millpond.stress.race.Start.STALE;
import static io.millpond.stress.race.Start.TICKET_WITH_RESET;
import static io.millpond.stress.race.Start.TICKET_WITH_WAITER;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.List;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** Races over who has a resource, and over who ends a loan. */
public final class Loans {
    private Loans() {}

    /** Two callers want the one free resource. */
    @JCStressTest
    @State
    @Outcome(id = "(lent, missed|missed, lent), sound", expect = ACCEPTABLE, desc = "Exactly one got it.")
    @Outcome(id = "lent, lent, .*", expect = FORBIDDEN, desc = "It has two holders.")
    @Outcome(id = "missed, missed, .*", expect = FORBIDDEN, desc = "Each left it to the other.")
    @Outcome(expect = FORBIDDEN, desc = "The audit found another fault, which the outcome names.")
    public static class OneHolder {
        private static final Card CARD = new Card(
                List.of(NEVER_LENT, RETURNED, STALE), List.of(TRY_LEASE, TRY_TICKET), List.of(TRY_LEASE, TRY_TICKET));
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

    /** A lease's borrower and another thread both end it. */
    @JCStressTest
    @State
    @Outcome(id = "done, done, sound", expect = ACCEPTABLE, desc = "The loan ended once.")
    @Outcome(id = ".*WRONG_RESET.*", expect = FORBIDDEN, desc = "Both ran the reset hook.")
    @Outcome(id = ".*WRONG_DESTROY.*", expect = FORBIDDEN, desc = "Both had it destroyed.")
    @Outcome(id = ".*(TWO_HOLDERS|OVER_MAXIMUM).*", expect = FORBIDDEN, desc = "Both gave it back.")
    @Outcome(id = ".*LOST.*", expect = FORBIDDEN, desc = "Each left it to the other.")
    @Outcome(expect = FORBIDDEN, desc = "The audit found another fault, which the outcome names.")
    public static class RacingCloses {
        private static final Card CARD = new Card(
                List.of(FAST_LEASE, SLOW_LEASE, LEASE_WITH_RESET, LEASE_WITH_WAITER),
                List.of(RELEASE, INVALIDATE),
                List.of(RELEASE, INVALIDATE));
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

    /** Two threads end one ticket, and each is told whether it won. */
    @JCStressTest
    @State
    @Outcome(id = "(ended, ignored|ignored, ended), sound", expect = ACCEPTABLE, desc = "Exactly one won.")
    @Outcome(id = "ended, ended, .*", expect = FORBIDDEN, desc = "The loan ended twice.")
    @Outcome(id = "ignored, ignored, .*", expect = FORBIDDEN, desc = "Neither ended it.")
    @Outcome(expect = FORBIDDEN, desc = "The audit found another fault, which the outcome names.")
    public static class RacingTicketEndings {
        private static final Card CARD = new Card(
                List.of(FAST_TICKET, SLOW_TICKET, TICKET_WITH_RESET, TICKET_WITH_WAITER),
                List.of(RELEASE, INVALIDATE),
                List.of(RELEASE, INVALIDATE));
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

    /** The housekeeper acts on an idle resource just as a caller takes it. */
    @JCStressTest
    @State
    @Outcome(id = "(lent|missed), done, sound", expect = ACCEPTABLE, desc = "One of them got it.")
    @Outcome(id = ".*TWO_HOLDERS.*", expect = FORBIDDEN, desc = "It was checked while on loan.")
    @Outcome(id = ".*(WRONG_DESTROY|FORBIDDEN_LOAN).*", expect = FORBIDDEN, desc = "It was both lent and destroyed.")
    @Outcome(expect = FORBIDDEN, desc = "The audit found another fault, which the outcome names.")
    public static class AcquireAgainstHousekeeper {
        private static final Card CARD = new Card(
                List.of(NEVER_LENT, RETURNED),
                List.of(TRY_LEASE, TRY_TICKET),
                List.of(MARK_STALE, KEEPALIVE, EXPIRE, SHED_IDLE));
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
