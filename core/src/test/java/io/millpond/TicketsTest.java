package io.millpond;

import static io.millpond.testing.Rig.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.millpond.testing.BackEnd;
import io.millpond.testing.Held;
import io.millpond.testing.Jvm;
import io.millpond.testing.Race;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A ticket ends its own loan, once, and nothing else. */
class TicketsTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private Tickets<Resource> open(int size) {
        return rig.open(new BackEnd(), rig.time.config().maxSize(size).minIdle(size))
                .tickets();
    }

    private static void assertEndsNothing(Tickets<Resource> tickets, long ticket) {
        assertThat(tickets.release(ticket)).isFalse();
        assertThat(tickets.invalidate(ticket)).isFalse();
        assertThatIllegalStateException().isThrownBy(() -> tickets.get(ticket));
    }

    @Test
    void tryAcquireGivesNoneWhenNothingIsFree() {
        Tickets<Resource> tickets = open(1);
        long ticket = tickets.tryAcquire();

        assertThat(tickets.tryAcquire()).isEqualTo(Tickets.NONE).isZero();

        assertEndsNothing(tickets, Tickets.NONE);
        assertThat(tickets.release(ticket)).isTrue();
    }

    @Test
    void noTicketRecursThoughItsResourceIsLentAgainOrReplaced() throws Exception {
        Tickets<Resource> tickets = open(1);
        Set<Long> stale = new HashSet<>();
        for (int loan = 0; loan < 1_000; loan++) {
            long ticket = tickets.acquire();
            assertThat(stale.add(ticket)).isTrue();
            assertThat(loan % 10 == 0 ? tickets.invalidate(ticket) : tickets.release(ticket))
                    .isTrue();
            rig.time.settle();
        }
        long live = tickets.acquire();

        stale.forEach(ticket -> assertEndsNothing(tickets, ticket));

        assertThat(tickets.release(live)).isTrue();
    }

    @Test
    void aMadeUpTicketEndsNothing() throws Exception {
        Tickets<Resource> tickets = open(3);
        List<Long> live = List.of(tickets.acquire(), tickets.acquire(), tickets.acquire());
        List<Long> madeUp = new ArrayList<>(List.of(-1L, 1L, 2L, 3L, Long.MIN_VALUE, Long.MAX_VALUE));
        new Random(5).longs(1_000).forEach(madeUp::add);
        for (int bit = 0; bit < Long.SIZE; bit++) {
            madeUp.add(live.get(0) ^ (1L << bit));
            madeUp.add(live.get(0) + (1L << bit));
        }

        madeUp.forEach(ticket -> assertEndsNothing(tickets, ticket));

        assertThat(live).allMatch(tickets::release);
    }

    @Test
    void anotherPoolsTicketEndsNothing() throws Exception {
        Tickets<Resource> one = open(1);
        Tickets<Resource> other = open(1);
        long own = one.acquire();
        long foreign = other.acquire();

        assertEndsNothing(one, foreign);
        assertEndsNothing(other, own);

        assertThat(one.release(own)).isTrue();
        assertThat(other.release(foreign)).isTrue();
    }

    @Test
    void aStaleTicketCannotEndALease() throws Exception {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(1));
        long stale = pool.tickets().acquire();
        pool.tickets().release(stale);

        Held lease = rig.hold(pool);

        assertEndsNothing(pool.tickets(), stale);
        assertThat(lease.get().id).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void exactlyOneOfTwoRacingEndingsIsToldThatItWon(boolean invalidates) throws Exception {
        Tickets<Resource> tickets = rig.open(PoolConfig.builder().maxSize(1)).tickets();
        Race.repeat(race -> {
            long ticket = tickets.acquire(PATIENCE);
            List<Boolean> results = new CopyOnWriteArrayList<>();

            race.between(
                    () -> results.add(tickets.release(ticket)),
                    () -> results.add(invalidates ? tickets.invalidate(ticket) : tickets.release(ticket)));

            assertThat(results).containsExactlyInAnyOrder(true, false);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void loansAndMissesAllocateNothing(boolean resets) throws Exception {
        Lifecycle<Resource> lifecycle = resets ? rig.backEnd.resetting() : rig.backEnd.validating();
        Tickets<Resource> tickets =
                rig.open(lifecycle, rig.time.config().maxSize(2)).tickets();

        // Too few loans for the compiler's escape analysis to play a part.
        long bytes = Jvm.bytesAllocatedBy(() -> {
            for (int round = 0; round < 100; round++) {
                long outer = tickets.acquire();
                long inner = tickets.tryAcquire();
                tickets.get(inner);
                tickets.release(tickets.tryAcquire());
                tickets.release(outer);
                tickets.release(inner);
            }
        });

        assertThat(bytes).isZero();
    }

    @Test
    void aReleaseReportsSuccessAfterALeaseOfTheSameResourceEndedOnAnotherThread() throws Exception {
        Pool<Resource> shared = rig.open(new BackEnd(), rig.time.config().maxSize(1));
        rig.start(shared.acquire()::close);
        rig.awaitThreads();

        for (int loans = 0; loans < 3; loans++) {
            assertThat(shared.tickets().release(shared.tickets().acquire())).isTrue();
        }
    }

    /** Each pool draws its own codes for its tickets. */
    @Test
    void successiveTicketsDifferInEveryPool() throws Exception {
        for (int pool = 0; pool < 32; pool++) {
            Tickets<Resource> tickets = open(1);
            long first = tickets.acquire();
            tickets.release(first);
            long second = tickets.acquire();
            tickets.release(second);

            assertThat(second).isNotEqualTo(first);
        }
    }

    @Test
    void noThreadGetsBackWhatItJustReleasedWhileThePoolIsSuspended() {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(1));
        Tickets<Resource> tickets = pool.tickets();

        for (int thread = 0; thread < 64; thread++) {
            long ticket = rig.result(rig.spawn(() -> {
                tickets.release(tickets.acquire());
                pool.suspend();
                return tickets.tryAcquire();
            }));
            pool.resume();

            assertThat(ticket).isEqualTo(Tickets.NONE);
        }
    }
}
