package io.millpond;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a lane gives back, or fails to get, is of use to the rest of the pool. */
class LaneReturnTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void whatAFailedReserveHeldIsCheckedBeforeItIsLent() {
        Pool<Resource> pool = rig.open(
                rig.backEnd.validating(),
                rig.time.config().maxSize(2).minIdle(2).acquireTimeout(ofSeconds(2)));
        rig.hold(pool);
        CompletableFuture<Lane<Resource>> reserving = rig.spawn(() -> pool.reserve(2));
        rig.await("the reserve to wait", () -> pool.stats().waiting() == 1);
        CompletableFuture<Integer> checksWhenLent =
                pool.useAsync(PoolConfig.NEVER, resource -> completedFuture(resource.checks()));

        rig.time.pass(ofSeconds(3), ofMillis(100), () -> {});

        assertThat(rig.failure(reserving)).isInstanceOf(PoolTimeoutException.class);
        assertThat(rig.result(checksWhenLent)).isEqualTo(1);
    }

    @Test
    void aSeatLostToAShrinkIsFilledWhenAClosedLaneGivesItsLastLoanBack() throws Exception {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(3).minIdle(3));
        try (Lane<Resource> staying = pool.reserve(2)) {
            Lane<Resource> leaving = pool.reserve(1);
            long lastLoan = leaving.acquire();
            leaving.close();
            pool.resize(0, 2);
            rig.await("the lane to come to rest", () -> staying.poll() == 0);
            assertThat(staying.poll()).isZero();
            assertThat(pool.stats().reserved()).isEqualTo(1);

            leaving.release(lastLoan);

            rig.await("the seat to fill", () -> staying.poll() > 0);
            assertThat(pool.stats().reserved()).isEqualTo(2);
        }
    }
}
