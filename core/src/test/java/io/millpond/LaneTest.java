package io.millpond;

import static io.millpond.testing.Rig.PATIENCE;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millpond.testing.BackEnd;
import io.millpond.testing.Events;
import io.millpond.testing.Held;
import io.millpond.testing.Jvm;
import io.millpond.testing.Race;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A lane lends to one thread, and keeps up with its pool through {@code poll}. */
class LaneTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final List<Lane<Resource>> lanes = new ArrayList<>();

    @AfterEach
    void closeLanes() {
        lanes.forEach(Lane::close);
    }

    private PoolConfig.Builder sized(int size) {
        return rig.time.config().maxSize(size).minIdle(size);
    }

    private Lane<Resource> reserve(Pool<Resource> pool, int size) throws InterruptedException {
        Lane<Resource> lane = pool.reserve(size);
        lanes.add(lane);
        return lane;
    }

    /** Borrows all that the lane has free, and gives it back. */
    private static List<Resource> contents(Lane<Resource> lane) {
        List<Long> tickets = new ArrayList<>();
        for (long ticket = lane.tryAcquire(); ticket != Tickets.NONE; ticket = lane.tryAcquire()) {
            tickets.add(ticket);
        }
        List<Resource> resources = tickets.stream().map(lane::get).toList();
        assertThat(resources).doesNotHaveDuplicates().noneMatch(Resource::isDestroyed);
        assertThat(tickets).allMatch(lane::release);
        return resources;
    }

    private void dutyCycle(Lane<Resource> lane, Duration span) {
        rig.time.pass(span, span.dividedBy(200), lane::poll);
    }

    private static void assertEndsNothing(Lane<Resource> lane, long ticket) {
        assertThat(lane.release(ticket)).isFalse();
        assertThat(lane.invalidate(ticket)).isFalse();
        assertThatIllegalStateException().isThrownBy(() -> lane.get(ticket));
    }

    @Test
    void aLanesResourcesAreSetAsideFromEveryoneElse() throws Exception {
        Pool<Resource> pool = rig.open(sized(4));
        Lane<Resource> lane = reserve(pool, 3);

        Held outside = rig.hold(pool);

        assertThat(pool.tryAcquire()).isNull();
        assertThat(contents(lane)).hasSize(3).doesNotContain(outside.resource);
        long ticket = lane.acquire();
        PoolStats stats = pool.stats();
        assertThat(List.of(stats.total(), stats.reserved(), stats.active(), stats.idle()))
                .containsExactly(4, 2, 2, 0);
        assertThat(stats.acquired()).isEqualTo(5);
        lane.release(ticket);
    }

    @Test
    void reserveMakesWhatIsMissing() throws Exception {
        Pool<Resource> pool = rig.open(PoolConfig.builder().minIdle(0).acquireTimeout(PATIENCE));

        assertThat(contents(reserve(pool, 20))).hasSize(20);
    }

    @Test
    void reserveGetsAllOrKeepsNone() {
        Pool<Resource> pool = rig.open(PoolConfig.builder().maxSize(4).acquireTimeout(ofMillis(5)));
        rig.hold(pool, 2);

        assertThatThrownBy(() -> pool.reserve(4)).isInstanceOf(PoolTimeoutException.class);
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> pool.reserve(3)).isInstanceOf(InterruptedException.class);

        rig.await("the rest to be idle", () -> pool.stats().idle() == 2);
        assertThat(pool.stats().waiting()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 0, 5})
    void anImpossibleSizeIsRefusedAtOnce(int size) {
        Pool<Resource> pool = rig.open(sized(4));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool.reserve(size))
                .withMessageContaining("maxSize");
    }

    @Test
    void acquireThrowsWhenNothingInTheLaneIsFree() throws Exception {
        Lane<Resource> lane = reserve(rig.open(sized(2).name("orders")), 1);
        long ticket = lane.acquire();

        assertThatThrownBy(lane::acquire)
                .isInstanceOf(PoolTimeoutException.class)
                .hasMessageContaining("orders");

        assertThat(lane.tryAcquire()).isEqualTo(Tickets.NONE);
        lane.release(ticket);
    }

    @Test
    void aLaneBelongsToTheFirstThreadThatAcquires() throws Exception {
        Pool<Resource> pool = rig.open(sized(2));
        Lane<Resource> lane = rig.result(rig.spawn(() -> reserve(pool, 2)));
        long ticket = lane.acquire();
        String owner = Thread.currentThread().getName();

        List<Runnable> calls = List.of(
                lane::acquire,
                lane::tryAcquire,
                lane::poll,
                lane::close,
                () -> lane.get(ticket),
                () -> lane.release(ticket),
                () -> lane.invalidate(ticket));
        rig.start(() -> calls.forEach(call ->
                        assertThatIllegalStateException().isThrownBy(call::run).withMessageContaining(owner)))
                .join();

        assertThat(lane.release(ticket)).isTrue();
    }

    @Test
    void anyThreadMayCloseALaneWhoseOwnerHasEnded() throws Exception {
        Pool<Resource> pool = rig.open(sized(2));
        Lane<Resource> lane = reserve(pool, 2);
        rig.start(() -> lane.release(lane.acquire())).join();

        lane.close();

        assertThat(pool.stats().idle()).isEqualTo(2);
    }

    @Test
    void closingALaneWhoseOwnerDiedHoldingALoanLosesNothing() throws Exception {
        Pool<Resource> pool = rig.open(sized(2));
        Lane<Resource> lane = reserve(pool, 2);
        rig.start(lane::acquire).join();

        lane.close();

        rig.time.pass(ofSeconds(2));
        assertThat(pool.stats().idle()).isEqualTo(2);
    }

    @Test
    void staleMadeUpAndForeignTicketsEndNothing() throws Exception {
        Pool<Resource> pool = rig.open(sized(3));
        Lane<Resource> lane = reserve(pool, 1);
        Lane<Resource> sibling = reserve(pool, 1);
        Set<Long> wrong = new HashSet<>(List.of(0L, -1L, 1L, Long.MIN_VALUE, Long.MAX_VALUE));
        new Random(9).longs(500).forEach(wrong::add);
        for (int loan = 0; loan < 200; loan++) {
            long ticket = lane.acquire();
            assertThat(wrong.add(ticket)).isTrue();
            assertThat(loan % 10 == 0 ? lane.invalidate(ticket) : lane.release(ticket))
                    .isTrue();
            assertEndsNothing(lane, ticket);
            dutyCycle(lane, ofMillis(1));
        }
        long siblings = sibling.acquire();
        long pools = pool.tickets().acquire();
        wrong.addAll(List.of(siblings, pools));
        long live = lane.acquire();

        wrong.forEach(ticket -> assertEndsNothing(lane, ticket));

        assertThat(pool.tickets().release(live)).isFalse();
        assertThat(List.of(
                        lane.release(live),
                        sibling.release(siblings),
                        pool.tickets().release(pools)))
                .containsOnly(true);
    }

    @Test
    void aTicketStaysStaleWhenItsResourceMovesToAnotherLane() throws Exception {
        Pool<Resource> pool = rig.open(sized(1));
        Lane<Resource> first = reserve(pool, 1);
        long stale = first.acquire();
        first.release(stale);
        first.close();
        Lane<Resource> second = reserve(pool, 1);
        long live = second.acquire();

        assertEndsNothing(first, stale);
        assertEndsNothing(first, live);
        assertEndsNothing(second, stale);

        assertThat(second.release(live)).isTrue();
    }

    @Test
    void resetRunsOnEachReleaseAndAFailedOneIsReplaced() throws Exception {
        Lane<Resource> lane = reserve(rig.open(rig.backEnd.resetting(), sized(1)), 1);
        Resource first = contents(lane).get(0);
        assertThat(first.resets()).isEqualTo(1);
        rig.backEnd.onReset(resource -> {
            rig.backEnd.heal();
            throw new IOException();
        });

        assertThat(lane.release(lane.acquire())).isTrue();

        dutyCycle(lane, ofSeconds(1));
        assertThat(contents(lane)).hasSize(1).doesNotContain(first);
    }

    @Test
    void pollBringsInReplacementsAfterAnOutage() throws Exception {
        for (boolean failFast : List.of(false, true)) {
            BackEnd backEnd = new BackEnd();
            Lane<Resource> lane =
                    reserve(rig.open(backEnd, sized(2).minIdle(0).initialSize(2).failFast(failFast)), 2);
            backEnd.goDown();
            lane.invalidate(lane.acquire());
            lane.invalidate(lane.acquire());
            dutyCycle(lane, ofSeconds(10));
            assertThat(contents(lane)).isEmpty();

            backEnd.heal();
            dutyCycle(lane, ofSeconds(5));

            assertThat(contents(lane)).hasSize(2);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 6})
    void pollLetsKeepaliveReachALaneWithOrWithoutSpares(int poolSize) throws Exception {
        Lane<Resource> lane = reserve(rig.open(rig.backEnd.validating(), sized(poolSize)), 3);
        List<Resource> before = contents(lane);
        before.get(1).breakDown();
        AtomicBoolean polling = new AtomicBoolean();
        rig.backEnd.onValidate(resource -> assertThat(polling).isFalse());

        rig.time.pass(ofSeconds(40), ofMillis(100), () -> {
            polling.set(true);
            lane.poll();
            polling.set(false);
        });

        assertThat(before).allMatch(resource -> resource.checks() >= 1 && resource.checks() <= 2);
        assertThat(before).filteredOn(Resource::isDestroyed).containsExactly(before.get(1));
        assertThat(contents(lane)).hasSize(3);
    }

    @Test
    void aLaneKeepsLendingWhileKeepaliveTakesItsResourcesInTurn() throws Exception {
        Lane<Resource> lane = reserve(rig.open(rig.backEnd.validating(), sized(4).keepalive(ofSeconds(2))), 4);
        rig.time.delayWork(ofMillis(20));

        rig.time.pass(ofSeconds(10), ofMillis(10), () -> {
            lane.poll();
            assertThat(lane.release(lane.acquire())).isTrue();
        });

        assertThat(rig.backEnd.made())
                .filteredOn(resource -> resource.checks() > 1)
                .hasSizeGreaterThanOrEqualTo(3);
    }

    @Test
    void pollLetsTheLifetimeReachALaneButNeverEndsALoan() throws Exception {
        Pool<Resource> pool = rig.open(sized(3).maxLifetime(ofSeconds(60)));
        Lane<Resource> lane = reserve(pool, 3);
        long ticket = lane.acquire();

        dutyCycle(lane, ofSeconds(70));

        assertThat(pool.stats().destroyed(DestroyReason.EXPIRED)).isEqualTo(2);
        assertThat(lane.get(ticket).isDestroyed()).isFalse();
        lane.release(ticket);
        dutyCycle(lane, ofSeconds(1));
        assertThat(contents(lane)).hasSize(3).allMatch(resource -> resource.id > 3);
    }

    @Test
    void afterARefreshALaneLendsNothingOlderEvenBeforeItsNextPoll() throws Exception {
        Pool<Resource> pool = rig.open(sized(3));
        Lane<Resource> lane = reserve(pool, 3);
        long ticket = lane.acquire();

        pool.refresh();

        assertThat(lane.release(ticket)).isTrue();
        assertThat(contents(lane)).isEmpty();
        dutyCycle(lane, ofSeconds(1));
        assertThat(contents(lane)).hasSize(3).allMatch(resource -> resource.id > 3);
    }

    @Test
    void aLaneShrinksWithItsPoolAndGrowsBack() throws Exception {
        Pool<Resource> pool = rig.open(sized(4));
        Lane<Resource> lane = reserve(pool, 4);

        pool.resize(0, 2);
        dutyCycle(lane, ofSeconds(1));
        assertThat(contents(lane)).hasSize(2);
        assertThat(rig.backEnd.living()).hasSize(2);

        pool.resize(0, 4);
        dutyCycle(lane, ofSeconds(1));
        assertThat(contents(lane)).hasSize(4);
    }

    @Test
    void pollLetsShutdownReachALane() throws Exception {
        Pool<Resource> pool = rig.open(sized(3));
        Lane<Resource> lane = reserve(pool, 3);
        long ticket = lane.acquire();

        CompletableFuture<Void> done = pool.shutdown();

        assertThat(lane.poll()).isEqualTo(2);
        assertThatThrownBy(lane::tryAcquire).isInstanceOf(PoolClosedException.class);
        rig.time.settle();
        assertThat(rig.backEnd.living()).containsExactly(lane.get(ticket));
        lane.release(ticket);
        rig.result(done);
    }

    @Test
    void closeWithGraceEndsALaneThatIsNoLongerPolled() throws Exception {
        Pool<Resource> pool = rig.open(sized(2));
        Lane<Resource> lane = reserve(pool, 2);
        long ticket = lane.acquire();

        pool.close(Duration.ZERO);

        assertThat(rig.backEnd.occupied()).isZero();
        assertEndsNothing(lane, ticket);
        assertThatThrownBy(lane::acquire).isInstanceOf(PoolClosedException.class);
    }

    @Test
    void closeGivesAllBackAndThoseOnLoanAsTheyAreReleased() throws Exception {
        Pool<Resource> pool = rig.open(sized(3));
        Lane<Resource> lane = reserve(pool, 3);
        long ticket = lane.acquire();
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync();

        lane.close();

        rig.result(waiter).close();
        assertThat(pool.stats().idle()).isEqualTo(2);
        assertThatThrownBy(lane::tryAcquire).isInstanceOf(PoolClosedException.class);
        assertThat(lane.release(ticket)).isTrue();
        assertThat(pool.stats().idle()).isEqualTo(3);
    }

    @Test
    void closeGivesBackAReplacementThatWasNeverCollected() throws Exception {
        Pool<Resource> pool = rig.open(sized(1));
        Lane<Resource> lane = reserve(pool, 1);
        lane.invalidate(lane.acquire());
        lane.poll();
        rig.time.settle();
        assertThat(pool.stats().reserved()).isEqualTo(1);

        lane.close();

        assertThat(pool.stats().idle()).isEqualTo(1);
    }

    @Test
    void onlyALoanInALaneCanBeALeak() throws Exception {
        Events events = new Events();
        Lane<Resource> lane = reserve(rig.open(sized(3).listener(events)), 3);
        dutyCycle(lane, ofMinutes(10));
        assertThat(events.leaks).isEmpty();

        long ticket = lane.acquire();
        dutyCycle(lane, ofMinutes(10));

        assertThat(events.leaks)
                .extracting(Loan::holder)
                .containsExactly(Thread.currentThread().getName());
        lane.release(ticket);
    }

    @Test
    void aLaneLendsNothingWhileItsPoolIsSuspended() throws Exception {
        Pool<Resource> pool = rig.open(sized(2));
        Lane<Resource> lane = reserve(pool, 2);
        long earlier = lane.acquire();

        pool.suspend();

        assertThat(lane.get(earlier)).isNotNull();
        assertThat(lane.release(earlier)).isTrue();
        assertThat(lane.tryAcquire()).isEqualTo(Tickets.NONE);
        assertThatThrownBy(lane::acquire)
                .isInstanceOf(PoolTimeoutException.class)
                .hasMessageContaining("suspended");
        pool.resume();
        assertThat(contents(lane)).hasSize(2);
    }

    /** The loop runs until it is fully compiled, and has no ordered access of its own. */
    @ParameterizedTest
    @ValueSource(strings = {"close", "refresh", "suspend"})
    void aLoopThatNeverPollsStillStopsLendingWhatIsRuledOut(String change) throws Exception {
        Pool<Resource> pool = rig.open(sized(1));
        Resource only = rig.backEnd.living().get(0);
        CompletableFuture<Boolean> stopped = rig.spawn(() -> {
            try (Lane<Resource> lane = pool.reserve(1)) {
                return lendWhileItIs(only, lane);
            }
        });
        rig.await("the loop to get hot", () -> pool.stats().acquired() > 100_000_000);

        switch (change) {
            case "close" -> pool.close(Duration.ZERO);
            case "refresh" -> pool.refresh();
            default -> pool.suspend();
        }

        rig.await("the loop to stop", stopped::isDone);
        // After a refresh it may be given the replacement; otherwise the pool itself must have stopped it.
        if (stopped.isCompletedExceptionally() || !change.equals("refresh")) {
            assertThat(rig.failure(stopped)).hasMessageMatching(".*(closed|suspended|nothing free|loan has ended).*");
        }
        pool.resume();
    }

    private static boolean lendWhileItIs(Resource expected, Lane<Resource> lane) {
        while (true) {
            long ticket = lane.acquire();
            Resource lent = lane.get(ticket);
            lane.release(ticket);
            if (lent != expected) {
                return true;
            }
        }
    }

    @Test
    void loansMissesAndIdlePollsAllocateNothing() throws Exception {
        Lane<Resource> lane = reserve(rig.open(rig.backEnd.resetting(), sized(2)), 2);

        long bytes = Jvm.bytesAllocatedBy(() -> {
            for (int round = 0; round < 100; round++) {
                long outer = lane.acquire();
                long inner = lane.tryAcquire();
                lane.get(inner);
                lane.release(lane.tryAcquire());
                lane.release(outer);
                lane.release(inner);
                lane.poll();
            }
        });

        assertThat(bytes).isZero();
    }

    @Test
    void closingALaneAsItsThreadFirstAcquiresNeverLendsTwice() throws Exception {
        Pool<Resource> pool = rig.open(sized(1));
        Race.repeat(race -> {
            Lane<Resource> lane = pool.reserve(1);
            AtomicLong ticket = new AtomicLong();
            AtomicBoolean lent = new AtomicBoolean();
            AtomicBoolean closed = new AtomicBoolean();

            race.between(
                    () -> lent.set(catchThrowable(() -> ticket.set(lane.acquire())) == null),
                    () -> closed.set(catchThrowable(lane::close) == null));

            assertThat(lent.get()).as("lent").isNotEqualTo(closed.get());
            assertThat(pool.stats().idle()).isEqualTo(closed.get() ? 1 : 0);
            if (!closed.get()) {
                lane.release(ticket.get());
                lane.close();
            }
        });
    }

    @Test
    void whatSatIdleInALaneIsCheckedBeforeAnyoneElseGetsIt() throws Exception {
        Pool<Resource> pool = rig.open(rig.backEnd.validating(), sized(1));
        Lane<Resource> lane = reserve(pool, 1);
        dutyCycle(lane, ofSeconds(1));
        CompletableFuture<Integer> checksWhenLent = pool.useAsync(resource -> completedFuture(resource.checks()));

        lane.close();

        assertThat(rig.result(checksWhenLent)).isEqualTo(1);
    }

    @Test
    void aLoanThatAForcedCloseEndsStillCountsAsAcquired() throws Exception {
        Pool<Resource> pool = rig.open(sized(1));
        assertThat(reserve(pool, 1).acquire()).isNotEqualTo(Tickets.NONE);

        pool.close(Duration.ZERO);

        assertThat(pool.stats().acquired()).isEqualTo(1);
    }

    @Test
    void anInvalidatedLoanCountsAsAcquired() throws Exception {
        Pool<Resource> pool = rig.open(sized(1));
        Lane<Resource> lane = reserve(pool, 1);

        assertThat(lane.invalidate(lane.acquire())).isTrue();

        assertThat(pool.stats().acquired()).isEqualTo(1);
    }

    @Test
    void ticketsForSeatsAtAndPastTheEndOfALaneEndNothing() throws Exception {
        Lane<Resource> lane = reserve(rig.open(sized(2)), 2);

        for (long ticket = 0; ticket <= 4; ticket++) {
            assertEndsNothing(lane, ticket);
        }
    }

    @Test
    void aLoanIsListedUnderTheLanesThreadAndNotTheOneThatReservedIt() throws Exception {
        Pool<Resource> pool = rig.open(sized(1));
        Lane<Resource> lane = rig.result(rig.spawn(() -> reserve(pool, 1)));

        long ticket = lane.acquire();

        assertThat(pool.loans())
                .extracting(Loan::holder)
                .containsExactly(Thread.currentThread().getName());
        assertThat(lane.release(ticket)).isTrue();
    }

    @Test
    void reserveWithATimeoutOfZeroTakesWhatIsIdleUnchecked() throws Exception {
        Pool<Resource> pool = rig.open(rig.backEnd.validating(), sized(2).acquireTimeout(Duration.ZERO));
        rig.time.pass(Duration.ofSeconds(2));

        assertThat(contents(reserve(pool, 2))).hasSize(2).allMatch(resource -> resource.checks() == 0);
    }

    @Test
    void onePollAfterARefreshSwapsInASpareAndSaysSo() throws Exception {
        Pool<Resource> pool = rig.open(sized(2));
        Lane<Resource> lane = reserve(pool, 1);
        pool.refresh();
        rig.time.settle();

        assertThat(lane.poll()).isEqualTo(1);

        assertThat(pool.stats().reserved()).isEqualTo(1);
    }

    @Test
    void aLaneThatWasAllOnLoanWhenItsPoolShrankShrinksAtALaterPoll() throws Exception {
        Pool<Resource> pool = rig.open(sized(2));
        Lane<Resource> lane = reserve(pool, 2);
        List<Long> tickets = List.of(lane.acquire(), lane.acquire());
        pool.resize(1, 1);
        assertThat(lane.poll()).isZero();
        assertThat(tickets).allMatch(lane::release);

        assertThat(lane.poll()).isEqualTo(1);

        assertThat(pool.stats().total()).isEqualTo(1);
    }

    @Test
    void aLaneThatRunsDryFetchesItsReplacementWithoutAPoll() throws Exception {
        Lane<Resource> lane = reserve(rig.open(sized(2)), 1);
        assertThat(lane.invalidate(lane.acquire())).isTrue();

        assertThat(contents(lane)).hasSize(1);
    }

    @Test
    void withoutASpareSeatsGoForTheirChecksOneAtATime() throws Exception {
        Lane<Resource> lane = reserve(rig.open(rig.backEnd.validating(), sized(4).keepalive(ofSeconds(2))), 4);
        rig.time.delayWork(ofMillis(20));
        List<Integer> seated = new ArrayList<>();
        rig.time.jump(ofSeconds(3));

        rig.time.pass(ofMillis(200), ofMillis(5), () -> {
            lane.poll();
            seated.add(contents(lane).size());
        });

        assertThat(seated).containsOnly(3, 4);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSeatThatIsDueForItsCheckTakesASpareInTheSamePollUnlessThePoolIsSuspended(boolean suspended) throws Exception {
        Pool<Resource> pool = rig.open(rig.backEnd.validating(), sized(2).keepalive(ofSeconds(2)));
        Lane<Resource> lane = reserve(pool, 1);
        Held spare = rig.hold(pool);
        rig.time.pass(ofSeconds(3));
        spare.release();
        if (suspended) {
            pool.suspend();
        }

        assertThat(lane.poll()).isEqualTo(1);

        if (suspended) {
            assertThat(pool.stats().reserved()).isZero();
        } else {
            assertThat(contents(lane)).containsExactly(spare.resource);
        }
    }

    @Test
    void keepaliveStillReachesALaneThatGaveUpWaitingForASeat() throws Exception {
        Pool<Resource> pool = rig.open(rig.backEnd.validating(), sized(2).keepalive(ofSeconds(2)));
        Lane<Resource> lane = reserve(pool, 2);
        rig.backEnd.goDown();
        long kept = lane.acquire();
        Resource resource = lane.get(kept);
        lane.invalidate(lane.acquire());
        lane.poll();
        pool.resize(1, 1);
        lane.poll();
        lane.release(kept);

        rig.time.pass(ofSeconds(3), ofMillis(100), lane::poll);

        assertThat(resource.checks()).isPositive();
    }
}
