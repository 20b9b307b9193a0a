package io.millpond.engine;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.extractor.Extractors.byName;

import io.millpond.Pool;
import io.millpond.testing.BackEnd;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** State that the public API does not show. */
class EngineTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private static Engine engineOf(Pool<Resource> pool) {
        return (Engine) byName("engine").apply(pool);
    }

    @Test
    void aReplacementTakesTheSlotOfTheResourceThatWasDestroyed() {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(1));

        for (int loan = 0; loan < 5; loan++) {
            rig.hold(pool).invalidate();
        }

        assertThat(engineOf(pool).slots.highest()).isEqualTo(1);
    }

    @Test
    void theFastPathIsOpenByDefaultAndAgainAfterASuspension() {
        Pool<Resource> pool = rig.open(rig.time.config());
        Gate gate = engineOf(pool).gate;
        assertThat(gate.isClear()).isTrue();

        pool.suspend();
        assertThat(gate.isClear()).isFalse();
        pool.resume();

        assertThat(gate.isClear()).isTrue();
    }

    @Test
    void aCouriersBacklogIsWhatWasPostedAndNotYetTaken() {
        Courier courier = new Courier(engineOf(rig.open(rig.time.config())));
        assertThat(courier.post(() -> {})).isTrue();
        rig.time.settle();
        rig.time.delayWork(ofDays(1));

        assertThat(courier.post(() -> {})).isTrue();
        assertThat(courier.post(() -> {})).isFalse();

        assertThat(courier.backlog()).isEqualTo(2);
    }

    @Test
    void aHolderThatIsNotKnownIsCalledSo() {
        assertThat(Holding.nameOf(null)).isEqualTo("unknown");
    }

    @Test
    void aJobBorrowsItsThreadAndLeavesItAsItWas() {
        Engine engine = engineOf(rig.open(rig.time.config()));
        Thread thread = Thread.currentThread();
        ClassLoader openers = thread.getContextClassLoader();
        List<Object> seen = new ArrayList<>();
        Job job = new Job(engine) {
            @Override
            void work() {
                seen.add(Job.current(engine));
                seen.add(thread.getContextClassLoader());
            }
        };
        thread.setContextClassLoader(null);
        try {
            job.run();

            assertThat(seen).containsExactly(job, openers);
            assertThat(Job.current(engine)).isNull();
            assertThat(thread.getContextClassLoader()).isNull();
        } finally {
            thread.setContextClassLoader(openers);
        }
    }

    @Test
    void ownThreadsAreDaemonsThatInheritNoClassLoader() {
        Thread made = rig.result(rig.spawn(() -> {
            Thread.currentThread().setContextClassLoader(null);
            Thread thread = OwnThreads.newThread(() -> {}, "unstarted");
            thread.setDaemon(false);
            return OwnThreads.track(thread);
        }));

        assertThat(made.isDaemon()).isTrue();
        assertThat(made.getContextClassLoader()).isSameAs(Engine.class.getClassLoader());
    }

    @Test
    void returnsArePlainUnlessLoansAreTimed() {
        assertThat(engineOf(rig.open(rig.time.config())).settings.hasPlainReturns())
                .isTrue();
        assertThat(engineOf(rig.open(new BackEnd(), rig.time.config().holdTiming(true)))
                        .settings
                        .hasPlainReturns())
                .isFalse();
    }

    @Test
    void onlyAPoolWithASurplusRestsItsIdleEntriesAndOnlyFourTimesPerIdleTimeout() {
        Pool<Resource> pool =
                rig.open(rig.time.config().maxSize(2).minIdle(0).initialSize(0).idleTimeout(ofSeconds(20)));
        Pool<Resource> fixed =
                rig.open(new BackEnd(), rig.time.config().maxSize(1).minIdle(1).idleTimeout(ofSeconds(20)));
        rig.hold(fixed).release();

        for (int quarter = 0; quarter < 2; quarter++) {
            rig.hold(pool).release();
            Entry entry = engineOf(pool).slots.get(1);
            rig.time.pass(ofSeconds(4));
            assertThat(entry.isResting()).isFalse();
            rig.time.pass(ofSeconds(1));
            assertThat(entry.isResting()).isTrue();
            assertThat(entry.isStale()).isFalse();
        }

        assertThat(engineOf(fixed).slots.get(1).isResting()).isFalse();
    }

    @Test
    void anEntryThatGoesStaleAtRestIsListedForACheckBeforeAnyCallerLooks() {
        Pool<Resource> pool =
                rig.open(rig.backEnd.validating(), rig.time.config().maxSize(1).keepalive(ofSeconds(2)));
        Reserve reserve = engineOf(pool).stock.reserve;
        rig.time.jump(ofSeconds(2));
        assertThat(rig.backEnd.made().get(0).checks()).isEqualTo(1);
        assertThat(reserve.staleCount()).isZero();

        rig.time.pass(ofSeconds(1));

        assertThat(reserve.staleCount()).isEqualTo(1);
    }
}
