package io.millpond.stress.lincheck;

import static io.millpond.stress.race.Move.CANCEL;
import static io.millpond.stress.race.Move.CYCLE;
import static io.millpond.stress.race.Move.EVICT;
import static io.millpond.stress.race.Move.GET;
import static io.millpond.stress.race.Move.HOUSEKEEP;
import static io.millpond.stress.race.Move.INDEPENDENT;
import static io.millpond.stress.race.Move.INVALIDATE;
import static io.millpond.stress.race.Move.KEEPALIVE;
import static io.millpond.stress.race.Move.MARK_STALE;
import static io.millpond.stress.race.Move.REFRESH;
import static io.millpond.stress.race.Move.RELEASE;
import static io.millpond.stress.race.Move.RELEASE_AND_BORROW;
import static io.millpond.stress.race.Move.RELEASE_AND_CYCLE;
import static io.millpond.stress.race.Move.RESERVE;
import static io.millpond.stress.race.Move.RESUME;
import static io.millpond.stress.race.Move.SHRINK;
import static io.millpond.stress.race.Move.SHUTDOWN;
import static io.millpond.stress.race.Move.SUSPEND;
import static io.millpond.stress.race.Move.TRY_LEASE;
import static io.millpond.stress.race.Move.TRY_TICKET;
import static io.millpond.stress.race.Move.WAIT;
import static io.millpond.stress.race.Start.ENDED_LEASE;
import static io.millpond.stress.race.Start.FAST_LEASE;
import static io.millpond.stress.race.Start.FAST_TICKET;
import static io.millpond.stress.race.Start.LEASE_OF_TWO;
import static io.millpond.stress.race.Start.LEASE_WITH_RESET;
import static io.millpond.stress.race.Start.RETURNED;
import static io.millpond.stress.race.Start.SLOW_LEASE;
import static io.millpond.stress.race.Start.SLOW_TICKET;
import static io.millpond.stress.race.Start.STALE;
import static io.millpond.stress.race.Start.SUSPENDED;
import static io.millpond.stress.race.Start.TICKET_WITH_WAITER;
import static io.millpond.stress.race.Start.TWO_IDLE;
import static io.millpond.stress.race.Start.TWO_WITH_WAITERS;

import io.millpond.stress.race.Move;
import io.millpond.stress.race.Start;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** A start, and one move for each thread. The first thread holds the loan. */
public record Race(Start start, List<Move> moves) {
    /** Races that aim at the engine's handshakes. Two threads have few interleavings, so a short run goes deepest there. */
    static final List<Race> CHOSEN = List.of(
            new Race(FAST_LEASE, RELEASE, RELEASE_AND_BORROW, TRY_LEASE),
            new Race(FAST_LEASE, RELEASE, WAIT, TRY_TICKET),
            new Race(FAST_LEASE, RELEASE, EVICT, WAIT),
            new Race(FAST_LEASE, RELEASE_AND_BORROW, INVALIDATE, GET),
            new Race(FAST_TICKET, RELEASE, RELEASE, INVALIDATE, TRY_TICKET),
            new Race(SLOW_TICKET, RELEASE, WAIT, WAIT),
            new Race(TICKET_WITH_WAITER, RELEASE, CANCEL, WAIT),
            new Race(TWO_WITH_WAITERS, RELEASE, CANCEL, TRY_LEASE, REFRESH),
            new Race(LEASE_WITH_RESET, RELEASE, RELEASE, TRY_LEASE),
            new Race(LEASE_OF_TWO, RELEASE, SHRINK, CYCLE),
            new Race(TWO_IDLE, CYCLE, CYCLE, CYCLE),
            new Race(RETURNED, CYCLE, MARK_STALE, TRY_TICKET),
            new Race(SUSPENDED, RESUME, TRY_LEASE, WAIT),
            new Race(SLOW_LEASE, RELEASE, SHUTDOWN, WAIT, TRY_LEASE),
            new Race(FAST_LEASE, RELEASE, RELEASE_AND_CYCLE),
            new Race(ENDED_LEASE, RELEASE, CYCLE),
            new Race(SLOW_TICKET, RELEASE, WAIT),
            new Race(LEASE_WITH_RESET, RELEASE, WAIT),
            new Race(RETURNED, RESERVE, SUSPEND),
            new Race(TICKET_WITH_WAITER, RELEASE, CANCEL));

    /** Races in which any thread may stall for good in the middle of its move. */
    static final List<Race> STALLS = List.of(
            new Race(TWO_IDLE, CYCLE, CYCLE),
            new Race(LEASE_OF_TWO, RELEASE, TRY_TICKET, CYCLE),
            new Race(SLOW_TICKET, RELEASE, RELEASE_AND_BORROW, TRY_LEASE),
            new Race(TWO_WITH_WAITERS, RELEASE, TRY_LEASE, WAIT),
            new Race(FAST_LEASE, RELEASE_AND_BORROW, REFRESH, HOUSEKEEP),
            new Race(STALE, CYCLE, TRY_TICKET, KEEPALIVE));

    private Race(Start start, Move... moves) {
        this(start, List.of(moves));
    }

    /** Races of three and four threads, drawn from every start and move. */
    static List<Race> random(long seed, int count) {
        Random random = new Random(seed);
        return Stream.generate(() -> draw(random)).limit(count).toList();
    }

    private static Race draw(Random random) {
        // Half the first moves end the loan, as most others would leave the pool exhausted and the race dull.
        List<Move> moves = new ArrayList<>(random.nextBoolean() ? List.of(RELEASE) : List.of());
        int threads = 3 + random.nextInt(2);
        while (moves.size() < threads) {
            moves.add(INDEPENDENT.get(random.nextInt(INDEPENDENT.size())));
        }
        List<Start> starts = List.of(Start.values());
        return new Race(starts.get(random.nextInt(starts.size())), moves);
    }

    @Override
    public String toString() {
        return start + " " + moves;
    }
}
