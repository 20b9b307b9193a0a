package io.millpond;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.testing.Hang;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What closing waits for. The work is held back, and the clock moves each time the closing thread reads it. */
class ClosingWaitTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private Duration perReading = Duration.ZERO;

    private PoolConfig.Builder lazy() {
        return rig.time.config().maxSize(1).minIdle(0).initialSize(0).clock(() -> {
            rig.time.clock.advance(perReading);
            return rig.time.clock.nanoTime();
        });
    }

    /** Real time ends a wait too, so either clock may be the one that shows it. */
    private void assertWaits(Duration least, Runnable close) {
        Duration before = rig.time.clock.elapsed();
        long startedAt = System.nanoTime();
        perReading = ofMillis(5);
        close.run();
        perReading = Duration.ZERO;

        Duration real = Duration.ofNanos(System.nanoTime() - startedAt);
        assertThat(rig.time.clock.elapsed().minus(before).plus(real)).isGreaterThanOrEqualTo(least);
    }

    @Test
    void closeWaitsASecondForAFutureToBeFailed() {
        Pool<Resource> pool = rig.open(lazy());
        rig.hold(pool);
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync();
        rig.time.settle();
        rig.time.delayWork(ofDays(1));

        assertWaits(ofSeconds(1), pool::close);

        rig.time.delayWork(Duration.ZERO);
        assertThat(rig.failure(waiter)).isNotNull();
    }

    @Test
    void closeWaitsASecondForTheListenerToHearOfADestroy() {
        Pool<Resource> pool = rig.open(lazy().maxSize(2).listener(new PoolListener() {}));
        rig.hold(pool);
        rig.hold(pool).invalidate();
        rig.time.delayWork(ofMillis(1));
        rig.time.settle();
        rig.time.jump(ofMillis(1));
        assertThat(pool.stats().destroyed()).isEqualTo(1);

        assertWaits(ofSeconds(1), pool::close);
    }

    @Test
    void theDestroysAfterAGracePeriodGetTheWholeCallTimeout() {
        Pool<Resource> pool = rig.open(lazy().callTimeout(ofSeconds(2)));
        rig.hold(pool);
        rig.time.delayWork(ofDays(1));

        assertWaits(ofSeconds(3), () -> pool.close(ofSeconds(1)));
    }

    @Test
    void closeWaitsASecondForAResourceThatIsOnItsWayBack() {
        Pool<Resource> pool = rig.open(rig.backEnd.resetting(), lazy());
        Hang reset = rig.hang();
        rig.backEnd.onReset(resource -> reset.here());
        rig.start(rig.hold(pool)::release);
        rig.await("the reset", () -> reset.arrivals() == 1);

        assertWaits(ofSeconds(1), pool::close);
    }
}
