package io.millpond;

import static io.millpond.PoolConfig.NEVER;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.millpond.testing.Borrower;
import io.millpond.testing.Events;
import io.millpond.testing.Held;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import io.millpond.testing.Way;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An overlong loan is reported once, with its holder. */
class LeakTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final Events events = new Events();

    private PoolConfig.Builder config() {
        return rig.time.config().maxSize(2).name("orders").listener(events);
    }

    private Held acquireOn(String threadName, Borrower pool) {
        return rig.releaseLater(rig.result(rig.spawn(() -> {
            Thread.currentThread().setName(threadName);
            return pool.acquire();
        })));
    }

    @ParameterizedTest
    @EnumSource
    void aLongLoanIsReportedOnceWithItsHolderAndLeftAlone(Way way) {
        Borrower pool = rig.open(way, config());
        Held loan = acquireOn("forgetful", pool);

        rig.time.pass(ofSeconds(119));
        assertThat(events.leaks).isEmpty();
        rig.time.pass(ofSeconds(5));
        assertThat(events.leaks).hasSize(1);
        rig.time.pass(ofMinutes(10));

        assertThat(events.leaks).singleElement().satisfies(leak -> {
            assertThat(leak.holder()).isEqualTo("forgetful");
            assertThat(leak.heldFor()).isBetween(ofSeconds(120), ofSeconds(124));
            assertThat(leak.origin()).isEmpty();
        });
        assertThat(rig.log.warnings()).singleElement().asString().contains("orders", "forgetful", "leakTracing");
        assertThat(pool.stats().leaks()).isEqualTo(1);
        assertThat(loan.get().isDestroyed()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void aCallerThatHadToWaitIsStillNamedAsTheHolder(Way way) {
        Borrower pool = rig.open(way, config().initialSize(0));

        acquireOn("patient", pool);

        assertThat(pool.pool.loans()).extracting(Loan::holder).containsExactly("patient");
    }

    @Test
    void eachLongLoanOfOneResourceIsReported() {
        Pool<Resource> pool = rig.open(config().maxSize(1).leakThreshold(ofSeconds(1)));

        for (int loans = 0; loans < 3; loans++) {
            Held loan = rig.hold(pool);
            rig.time.pass(ofSeconds(2));
            loan.release();
        }

        assertThat(events.leaks).hasSize(3);
    }

    @Test
    void aResourceThatIsAlwaysOnSomeShortLoanIsNoLeak() {
        Pool<Resource> pool = rig.open(config().maxSize(1).leakThreshold(ofSeconds(10)));
        AtomicReference<Held> loan = new AtomicReference<>(rig.hold(pool));

        rig.time.pass(ofMinutes(5), ofSeconds(3), () -> {
            loan.get().release();
            loan.set(rig.hold(pool));
        });

        assertThat(pool.stats().leaks()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void leakTracingShowsWhereTheLoanBegan(Way way) {
        Borrower pool = rig.open(way, config().initialSize(0).leakTracing(true));
        Held waitedFor = acquireOn("first", pool);
        rig.time.pass(ofSeconds(2));
        Held foundFree = acquireOn("second", pool);

        rig.time.pass(ofMinutes(3));

        assertThat(waitedFor.resource).isNotSameAs(foundFree.resource);
        assertThat(events.leaks)
                .hasSize(2)
                .allSatisfy(leak -> assertThat(leak.origin().orElseThrow()).hasStackTraceContaining("acquireOn"));
        assertThat(rig.log.records())
                .filteredOn(logged -> logged.getThrown() != null)
                .hasSize(2);
    }

    @ParameterizedTest
    @EnumSource
    void reclaimLeaksEndsTheLoanAndReplacesItsResource(Way way) throws Exception {
        Borrower pool = rig.open(way, config().maxSize(1).reclaimLeaks(true));
        pool.acquire().release();
        Held leaked = pool.acquire();

        rig.time.pass(ofMinutes(3));

        assertThatIllegalStateException().isThrownBy(leaked::get);
        assertThat(pool.stats().destroyed(DestroyReason.LEAKED)).isEqualTo(1);
        Held next = pool.hold();
        leaked.release();
        assertThat(next.get().id).isEqualTo(2);
        assertThat(pool.tryAcquire()).isNull();
    }

    @Test
    void neverTurnsReportsOff() {
        Pool<Resource> pool = rig.open(config().leakThreshold(NEVER));
        rig.hold(pool);

        rig.time.pass(ofDays(1));

        assertThat(pool.stats().leaks()).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"LEASE", "TICKET", "KEYED"})
    void loansListsWhoHoldsWhatOldestFirst(Way way) {
        Borrower pool = rig.open(way, config().maxSize(3));
        Held oldest = acquireOn("first", pool);
        rig.time.pass(ofSeconds(20));
        acquireOn("second", pool);
        rig.time.pass(ofSeconds(10));

        List<Loan> loans = pool.pool.loans();

        assertThat(loans).extracting(Loan::holder).containsExactly("first", "second");
        assertThat(loans.get(0).heldFor()).isBetween(ofSeconds(28), ofSeconds(30));
        assertThat(loans.get(1).heldFor()).isBetween(ofSeconds(8), ofSeconds(10));
        oldest.release();
        assertThat(pool.pool.loans()).extracting(Loan::holder).containsExactly("second");
    }

    @Test
    void aThreadsNameCannotForgeALogLine() {
        acquireOn("worker\nSEVERE: {0} forged", rig.open(Way.LEASE, config()));

        rig.time.pass(ofMinutes(3));

        assertThat(rig.log.warnings()).singleElement().asString().contains("worker SEVERE: {0} forged");
    }

    @Test
    void aThreadThatGetsItsUsualResourceBackIsNamedAsTheHolderAgain() throws Exception {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(1));
        for (int round = 0; round < 3; round++) {
            pool.acquire().close();
            pool.acquire().close();
            rig.start(() -> pool.acquire().close());
            rig.awaitThreads();

            try (Lease<Resource> lease = pool.acquire()) {
                assertThat(pool.loans())
                        .extracting(Loan::holder)
                        .containsExactly(Thread.currentThread().getName());
            }
        }
    }
}
