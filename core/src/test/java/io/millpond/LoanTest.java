package io.millpond;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millpond.testing.Borrower;
import io.millpond.testing.Hang;
import io.millpond.testing.Held;
import io.millpond.testing.Race;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import io.millpond.testing.Way;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A resource has one holder, and a loan ends once. */
class LoanTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private static PoolConfig.Builder sized(int size) {
        return PoolConfig.builder().maxSize(size);
    }

    @ParameterizedTest
    @EnumSource
    void endingALoanAgainDoesNotDisturbTheNextHolder(Way way) throws Exception {
        Borrower pool = rig.open(way, sized(1));
        for (int round = 0; round < 3; round++) {
            Held first = pool.acquire();
            first.release();
            Held second = pool.acquire();

            first.release();
            first.invalidate();
            rig.start(first::release).join();

            assertThat(pool.tryAcquire()).isNull();
            assertThat(second.get()).isSameAs(first.resource);
            assertThatIllegalStateException().isThrownBy(first::get);
            second.release();
        }
        assertThat(rig.backEnd.living()).hasSize(1).isEqualTo(rig.backEnd.made());
    }

    @ParameterizedTest
    @EnumSource
    void anEndedLoanCannotTouchTheResourceThatReplacedItsOwn(Way way) throws Exception {
        Borrower pool = rig.open(way, sized(1));
        Held first = pool.acquire();
        first.invalidate();
        Held second = pool.hold();

        first.release();
        first.invalidate();

        assertThat(second.get()).isNotSameAs(first.resource);
        assertThat(first.resource.isDestroyed()).isTrue();
        assertThat(pool.tryAcquire()).isNull();
        assertThatIllegalStateException().isThrownBy(first::get);
    }

    @ParameterizedTest
    @EnumSource
    void ofTwoRacingReleasesOneCounts(Way way) throws Exception {
        Borrower pool = rig.open(way, sized(1));
        Race.repeat(race -> {
            Held loan = pool.acquire();
            race.between(loan::release, loan::release);

            Held next = pool.acquire();
            assertThat(pool.tryAcquire()).isNull();
            assertThat(pool.stats().active()).isEqualTo(1);
            assertThat(pool.stats().idle()).isZero();
            // A new resource each round, as another thread's release changes how the old one is returned.
            next.invalidate();
        });
    }

    @ParameterizedTest
    @EnumSource
    void ofAReleaseAndARacingInvalidateOneCounts(Way way) throws Exception {
        Borrower pool = rig.open(way, sized(1));
        Race.repeat(race -> {
            pool.acquire().release();
            Held loan = pool.acquire();
            race.between(loan::release, loan::invalidate);

            Held next = pool.acquire();
            assertThat(next.resource.isDestroyed()).isFalse();
            assertThat(loan.resource.isDestroyed()).isEqualTo(next.resource != loan.resource);
            assertThat(pool.stats().total()).isEqualTo(1);
            assertThat(pool.stats().destroying()).isNotNegative();
            next.release();
        });
    }

    @ParameterizedTest
    @EnumSource
    void resetRunsOnceForALoanThatIsReleasedTwice(Way way) throws Exception {
        Borrower pool = rig.open(way, lifecycle -> lifecycle.reset(rig.backEnd::reset), sized(1));
        Race.repeat(race -> {
            Held loan = pool.acquire();
            int before = loan.resource.resets();
            race.between(loan::release, loan::release);
            assertThat(loan.resource.resets()).isEqualTo(before + 1);
        });
    }

    @ParameterizedTest
    @EnumSource
    void noOneGetsAResourceUntilItsResetHasEnded(Way way) throws Exception {
        Borrower pool = rig.open(way, lifecycle -> lifecycle.reset(rig.backEnd::reset), sized(1));
        Hang reset = rig.hang();
        rig.backEnd.onReset(resource -> reset.here());
        Held loan = pool.acquire();
        rig.start(loan::release);
        rig.await("the reset", () -> reset.arrivals() == 1);

        assertThat(pool.tryAcquire()).isNull();
        assertThatThrownBy(() -> pool.acquire(Duration.ofMillis(5))).isInstanceOf(PoolTimeoutException.class);
        CompletableFuture<Held> waiter = pool.queue(Rig.PATIENCE);
        reset.end();

        assertThat(rig.releaseLater(rig.result(waiter)).resource).isSameAs(loan.resource);
    }

    @ParameterizedTest
    @EnumSource
    void eachHolderSeesTheWritesOfTheOneBefore(Way way) {
        Borrower pool = rig.open(way, sized(2));
        Map<Resource, int[]> plainCounters = new HashMap<>();
        rig.backEnd.made().forEach(resource -> plainCounters.put(resource, new int[1]));
        for (int thread = 0; thread < 4; thread++) {
            rig.start(() -> {
                for (int loans = 0; loans < 5_000; loans++) {
                    Held loan = pool.acquire();
                    plainCounters.get(loan.resource)[0]++;
                    loan.release();
                }
            });
        }
        rig.awaitThreads();

        assertThat(plainCounters.values().stream().mapToInt(count -> count[0]).sum())
                .isEqualTo(20_000);
        assertThat(pool.stats().acquired()).isEqualTo(20_000);
    }

    @Test
    void aFailedResetDestroysTheResourceAndDoesNotReachTheCaller() {
        Pool<Resource> pool =
                rig.open(rig.backEnd.resetting(), rig.time.config().maxSize(1));
        rig.backEnd.onReset(resource -> {
            throw new IOException("cannot reset");
        });
        Held loan = rig.hold(pool);

        loan.release();

        assertThat(rig.hold(pool).resource).isNotSameAs(loan.resource);
        assertThat(pool.stats().destroyed(DestroyReason.FAILED_RESET)).isEqualTo(1);
    }

    @Test
    void anInterruptThatEndsAResetStaysSet() throws Exception {
        Pool<Resource> pool = rig.open(rig.backEnd.resetting(), sized(1));
        rig.backEnd.onReset(resource -> {
            throw new InterruptedException();
        });

        pool.acquire().close();

        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void anInvalidatedResourceIsNotReset() {
        Held loan = rig.hold(rig.open(rig.backEnd.resetting(), rig.time.config()));

        loan.invalidate();
        loan.release();

        assertThat(loan.resource.resets()).isZero();
    }

    @Test
    void aLeaseIsLiveUntilItEnds() throws Exception {
        Lease<Resource> lease = rig.open(sized(1)).acquire();
        assertThat(lease.isLive()).isTrue();

        lease.close();

        assertThat(lease.isLive()).isFalse();
    }

    @Test
    void useReturnsTheResultAndGivesTheResourceBack() throws Exception {
        Pool<Resource> pool = rig.open(sized(1));

        List<Integer> ids = List.of(pool.use(resource -> resource.id), pool.use(Rig.PATIENCE, resource -> resource.id));

        assertThat(ids).containsExactly(1, 1);
        assertThat(pool.stats().idle()).isEqualTo(1);
    }

    @Test
    void useDestroysTheResourceWhenTheWorkThrowsUnlessKeepOnSaysOtherwise() {
        Lifecycle<Resource> lifecycle = rig.backEnd.resetting().keepOn(IllegalArgumentException.class::isInstance);
        Pool<Resource> pool = rig.open(lifecycle, rig.time.config().maxSize(1));
        Resource first = rig.backEnd.made().get(0);

        failIn(pool, new IllegalArgumentException("harmless"));
        assertThat(first.isDestroyed()).isFalse();
        assertThat(first.resets()).isEqualTo(1);

        failIn(pool, new IOException("fatal"));
        assertThat(first.isDestroyed()).isTrue();
        assertThat(pool.stats().destroyed(DestroyReason.INVALIDATED)).isEqualTo(1);
    }

    @Test
    void useKeepsNothingByDefault() {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(1));

        failIn(pool, new IllegalArgumentException());

        assertThat(rig.backEnd.made().get(0).isDestroyed()).isTrue();
    }

    @Test
    void anAutoCloseableIsDestroyedByClosingIt() {
        AtomicInteger closes = new AtomicInteger();
        Lifecycle<AutoCloseable> lifecycle = Lifecycle.of(() -> closes::incrementAndGet);

        Pool.open(lifecycle).close();

        assertThat(closes).hasValue(5);
    }

    @Test
    void resourcesThatAreEqualAreStillToldApart() throws Exception {
        try (Pool<List<String>> pool = Pool.open(Lifecycle.of(ArrayList::new, List::clear), PoolConfig.fixed(2))) {
            try (Lease<List<String>> one = pool.acquire();
                    Lease<List<String>> other = pool.acquire()) {
                assertThat(one.get()).isEqualTo(other.get()).isNotSameAs(other.get());
                assertThat(pool.evict(List.of())).isFalse();
            }
        }
    }

    private void failIn(Pool<Resource> pool, Exception failure) {
        assertThatThrownBy(() -> pool.use(resource -> {
                    throw failure;
                }))
                .isSameAs(failure);
        rig.time.settle();
    }

    @Test
    void aKeepOnThatThrowsKeepsNothing() {
        Lifecycle<Resource> undecided = rig.backEnd.plain().keepOn(failure -> {
            throw new IllegalArgumentException("no verdict");
        });
        Pool<Resource> pool = rig.open(undecided, rig.time.config().maxSize(1));

        assertThatIllegalStateException()
                .isThrownBy(() -> pool.use(resource -> {
                    throw new IllegalStateException("the work failed");
                }));

        rig.time.settle();
        assertThat(pool.stats().destroyed(DestroyReason.INVALIDATED)).isEqualTo(1);
    }
}
