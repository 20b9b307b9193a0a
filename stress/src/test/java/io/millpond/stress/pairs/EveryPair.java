package io.millpond.stress.pairs;

import static io.millpond.stress.race.Start.EMPTY;
import static io.millpond.stress.race.Start.ENDED_LEASE;
import static io.millpond.stress.race.Start.FAST_LEASE;
import static io.millpond.stress.race.Start.FAST_TICKET;
import static io.millpond.stress.race.Start.LANE_LOAN;
import static io.millpond.stress.race.Start.LEASE_OF_TWO;
import static io.millpond.stress.race.Start.LEASE_WITH_CHECKS;
import static io.millpond.stress.race.Start.LEASE_WITH_RESET;
import static io.millpond.stress.race.Start.LEASE_WITH_WAITER;
import static io.millpond.stress.race.Start.NEVER_LENT;
import static io.millpond.stress.race.Start.RETURNED;
import static io.millpond.stress.race.Start.SLOW_LEASE;
import static io.millpond.stress.race.Start.SLOW_TICKET;
import static io.millpond.stress.race.Start.STALE;
import static io.millpond.stress.race.Start.SUSPENDED;
import static io.millpond.stress.race.Start.TICKET_WITH_RESET;
import static io.millpond.stress.race.Start.TICKET_WITH_WAITER;
import static io.millpond.stress.race.Start.TWO_IDLE;
import static io.millpond.stress.race.Start.TWO_WITH_WAITERS;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.millpond.stress.race.Move;
import java.util.List;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** Every ordered pair of moves, from every start. The first move is made by the thread that holds the loan. */
@Outcome(id = "[a-z ,]*, sound", expect = ACCEPTABLE, desc = "Every promise held.")
@Outcome(
        id = "[a-z ,]*, sound after a tick",
        expect = ACCEPTABLE_INTERESTING,
        desc = "A waiter was served by the next tick.")
@Outcome(id = ".*TWO_HOLDERS.*", expect = FORBIDDEN, desc = "A resource had two holders.")
@Outcome(id = ".*WRONG_(ENDING|RESET).*", expect = FORBIDDEN, desc = "A loan did not end exactly once.")
@Outcome(
        id = ".*(LOST|WRONG_DESTROY).*",
        expect = FORBIDDEN,
        desc = "A resource was not destroyed exactly once, or a place is gone.")
@Outcome(id = ".*OVER_MAXIMUM.*", expect = FORBIDDEN, desc = "The maximum did not hold.")
@Outcome(id = ".*SLEPT.*", expect = FORBIDDEN, desc = "A waiter stayed beside a free resource.")
@Outcome(id = ".*OVERTOOK.*", expect = FORBIDDEN, desc = "A waiter who was owed the resource was overtaken.")
@Outcome(
        id = ".*FORBIDDEN_LOAN.*",
        expect = FORBIDDEN,
        desc = "A refresh, eviction, suspension or shutdown was ignored.")
@Outcome(expect = FORBIDDEN, desc = "The audit found another fault, which the outcome names.")
public final class EveryPair {
    private EveryPair() {}

    /** Nothing is on loan. */
    @JCStressTest
    @State
    @JCStressMeta(EveryPair.class)
    public static class FromIdle {
        private static final Card CARD = new Card(
                List.of(EMPTY, NEVER_LENT, RETURNED, ENDED_LEASE, STALE, TWO_IDLE), Move.INDEPENDENT, Move.INDEPENDENT);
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

    /** A lease is out. */
    @JCStressTest
    @State
    @JCStressMeta(EveryPair.class)
    public static class FromLease {
        private static final Card CARD = new Card(
                List.of(FAST_LEASE, SLOW_LEASE, LEASE_WITH_RESET, LEASE_WITH_CHECKS, LEASE_OF_TWO),
                Move.INDEPENDENT,
                Move.INDEPENDENT);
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

    /** A ticket is out, the pool's or a lane's. */
    @JCStressTest
    @State
    @JCStressMeta(EveryPair.class)
    public static class FromTicket {
        private static final Card CARD = new Card(
                List.of(FAST_TICKET, SLOW_TICKET, TICKET_WITH_RESET, LANE_LOAN), Move.INDEPENDENT, Move.INDEPENDENT);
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

    /** Futures are in line, and are owed the next resource. */
    @JCStressTest
    @State
    @JCStressMeta(EveryPair.class)
    public static class WithWaiters {
        private static final Card CARD = new Card(
                List.of(LEASE_WITH_WAITER, TICKET_WITH_WAITER, TWO_WITH_WAITERS, SUSPENDED),
                Move.INDEPENDENT,
                Move.INDEPENDENT);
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
