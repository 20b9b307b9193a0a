package io.millpond.stress.pairs;

import static io.millpond.stress.race.Move.CLOSE_NOW;
import static io.millpond.stress.race.Move.EVICT;
import static io.millpond.stress.race.Move.EXPIRE;
import static io.millpond.stress.race.Move.RECLAIM_LEAK;
import static io.millpond.stress.race.Move.REFRESH;
import static io.millpond.stress.race.Move.RELEASE;
import static io.millpond.stress.race.Move.RELEASE_AND_BORROW;
import static io.millpond.stress.race.Move.RELEASE_AND_CYCLE;
import static io.millpond.stress.race.Move.SHUTDOWN;
import static io.millpond.stress.race.Move.TRY_LEASE;
import static io.millpond.stress.race.Move.TRY_TICKET;
import static io.millpond.stress.race.Move.WAIT;
import static io.millpond.stress.race.Start.FAST_LEASE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.List;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** A borrower ends its loan by a store with no fence, while another thread changes the state word. */
public final class StoreRelease {
    private StoreRelease() {}

    /** A caller that misses takes the entry's node out of its queue. */
    @JCStressTest
    @State
    @Outcome(id = "done, (lent|missed), sound", expect = ACCEPTABLE, desc = "The caller got it, or the next one can.")
    @Outcome(id = ".*LOST.*", expect = FORBIDDEN, desc = "It is free, and no caller can find it.")
    @Outcome(expect = FORBIDDEN, desc = "The audit found another fault, which the outcome names.")
    public static class AgainstPoller {
        private static final Card CARD =
                new Card(List.of(FAST_LEASE), List.of(RELEASE), List.of(TRY_LEASE, TRY_TICKET));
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

    /** A future joins the line. */
    @JCStressTest
    @State
    @Outcome(id = "done, asked, sound", expect = ACCEPTABLE, desc = "One side saw the other.")
    @Outcome(
            id = "done, asked, sound after a tick",
            expect = ACCEPTABLE_INTERESTING,
            desc = "Both missed, and the next tick served the waiter.")
    @Outcome(
            id = ".*SLEPT.*",
            expect = FORBIDDEN,
            desc = "The waiter is still beside a free resource after a millisecond.")
    @Outcome(expect = FORBIDDEN, desc = "The audit found another fault, which the outcome names.")
    public static class AgainstWaiter {
        private static final Card CARD = new Card(List.of(FAST_LEASE), List.of(RELEASE), List.of(WAIT));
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

    /** Another thread ends the same loan, and both go on to borrow. */
    @JCStressTest
    @State
    @Outcome(
            id = "(done|lent|missed), (lent|missed), sound",
            expect = ACCEPTABLE,
            desc = "The late ending did nothing.")
    @Outcome(
            id = ".*WRONG_ENDING.*",
            expect = FORBIDDEN,
            desc = "A late store ended a later loan, or brought one back.")
    @Outcome(id = ".*TWO_HOLDERS.*", expect = FORBIDDEN, desc = "A late store freed a resource that was in use.")
    @Outcome(expect = FORBIDDEN, desc = "The audit found another fault, which the outcome names.")
    public static class AgainstStranger {
        private static final Card CARD = new Card(
                List.of(FAST_LEASE),
                List.of(RELEASE, RELEASE_AND_BORROW),
                List.of(RELEASE_AND_CYCLE, RELEASE_AND_BORROW));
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

    /** The resource is condemned. */
    @JCStressTest
    @State
    @Outcome(
            id = "(done|lent|missed|closed), done, sound",
            expect = ACCEPTABLE,
            desc = "It is destroyed once, when no loan needs it.")
    @Outcome(id = ".*LOST.*", expect = FORBIDDEN, desc = "Both missed, and it is never destroyed.")
    @Outcome(id = ".*FORBIDDEN_LOAN.*", expect = FORBIDDEN, desc = "It was lent after it was condemned.")
    @Outcome(id = ".*WRONG_DESTROY.*", expect = FORBIDDEN, desc = "Both had it destroyed.")
    @Outcome(expect = FORBIDDEN, desc = "The audit found another fault, which the outcome names.")
    public static class AgainstDoom {
        private static final Card CARD = new Card(
                List.of(FAST_LEASE),
                List.of(RELEASE, RELEASE_AND_BORROW),
                List.of(EVICT, REFRESH, EXPIRE, RECLAIM_LEAK, SHUTDOWN, CLOSE_NOW));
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
