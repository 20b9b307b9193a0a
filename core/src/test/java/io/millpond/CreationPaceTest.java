package io.millpond;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** How many creates a pool runs at once, how long they take, and when it stops. */
class CreationPaceTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final List<CompletableFuture<Void>> callers = new ArrayList<>();

    @AfterEach
    void letTheCallersFinish() {
        rig.backEnd.heal();
        rig.time.delayWork(Duration.ZERO);
        rig.time.pass(ofSeconds(3));
        assertThat(callers).allMatch(CompletableFuture::isDone);
    }

    private PoolConfig.Builder lazy() {
        return rig.time.config().maxSize(10).minIdle(0);
    }

    private void call(Pool<Resource> pool, int count) {
        for (int caller = 0; caller < count; caller++) {
            callers.add(pool.acquireAsync(ofSeconds(60)).thenAccept(Lease::close));
            rig.time.settle();
        }
    }

    private void assertOneCreateAtATime(Pool<Resource> pool) {
        rig.time.delayWork(ofMillis(20));
        int attempts = rig.backEnd.attempts();

        rig.time.pass(
                ofMillis(300),
                ofMillis(1),
                () -> assertThat(pool.stats().creating()).isLessThanOrEqualTo(1));

        assertThat(rig.backEnd.attempts()).isGreaterThan(attempts + 1);
    }

    @Test
    void callersThatComeOneByOneShareTheLimitOnCreates() {
        Pool<Resource> pool = rig.open(lazy().maxConcurrentCreates(2));
        rig.time.delayWork(ofMillis(100));

        call(pool, 6);

        assertThat(pool.stats().creating()).isEqualTo(2);
    }

    @Test
    void whileCreatesFailThereIsOneAtATime() {
        Pool<Resource> pool = rig.open(lazy().maxBackoff(ofMillis(10)));
        rig.backEnd.goDown();
        call(pool, 6);

        assertOneCreateAtATime(pool);
    }

    @Test
    void whileFirstChecksFailThereIsOneCreateAtATime() {
        Pool<Resource> pool = rig.open(
                rig.backEnd.validating(),
                lazy().validateAfterIdle(Duration.ZERO).maxBackoff(ofMillis(10)));
        rig.backEnd.onCreate(Resource::breakDown);
        call(pool, 6);

        assertOneCreateAtATime(pool);
    }

    @Test
    void openGivesUpAfterSixteenFailures() {
        rig.backEnd.goDown();

        assertThatThrownBy(() -> rig.open(rig.time.config().minIdle(100).maxConcurrentCreates(1)))
                .isInstanceOf(PoolUnavailableException.class);

        assertThat(rig.backEnd.attempts()).isEqualTo(16);
    }

    @Test
    void aFailingPoolThatIsShrunkToWhatItHasIsHealthy() {
        Pool<Resource> pool = rig.open(lazy());
        rig.hold(pool);
        rig.backEnd.goDown();
        assertThat(pool.tryAcquire()).isNull();
        rig.time.settle();
        assertThat(pool.stats().createFailure()).isPresent();

        pool.resize(0, 1);

        rig.time.settle();
        assertThat(pool.stats().createFailure()).isEmpty();
    }

    @Test
    void aCreateThatNoOneWaitsForIsWrittenOffAtCallTimeout() {
        Pool<Resource> pool = rig.open(lazy().callTimeout(ofMillis(250)));
        rig.time.delayWork(ofSeconds(10));
        assertThat(pool.tryAcquire()).isNull();
        rig.time.pass(ofMillis(249), ofMillis(1), () -> {});
        assertThat(pool.stats().hungCalls()).isZero();

        rig.time.jump(ofMillis(1));

        assertThat(pool.stats().hungCalls()).isEqualTo(1);
    }

    @Test
    void theListenerHearsHowLongACreateTook() {
        List<Duration> spans = new ArrayList<>();
        Pool<Resource> pool = rig.open(lazy().listener(new PoolListener() {
            @Override
            public void onCreated(String name, Duration took) {
                spans.add(took);
            }
        }));
        rig.time.jump(ofSeconds(1));
        rig.backEnd.onCreate(resource -> rig.time.clock.advance(ofMillis(7)));

        rig.hold(pool);

        assertThat(spans).containsExactly(ofMillis(7));
    }

    @Test
    void aWaiterCountsOnItsCreateForASecondBeforeAnotherStarts() {
        Pool<Resource> pool = rig.open(lazy());
        rig.time.delayWork(ofSeconds(2));
        call(pool, 1);
        rig.time.pass(ofMillis(990));
        assertThat(pool.stats().creating()).isEqualTo(1);

        rig.time.pass(ofMillis(20));

        assertThat(pool.stats().creating()).isEqualTo(2);
    }

    @Test
    void aMissIsForgottenOnceThePoolIsFull() {
        Pool<Resource> pool = rig.open(lazy());
        rig.hold(pool);
        assertThat(pool.tryAcquire()).isNull();
        pool.resize(0, 1);
        rig.time.settle();

        pool.resize(0, 10);
        rig.time.settle();

        assertThat(rig.backEnd.attempts()).isEqualTo(1);
    }

    @Test
    void theBackOffForFailedFirstChecksStartsOverAfterOnePasses() {
        Pool<Resource> pool = rig.open(rig.backEnd.validating(), lazy().validateAfterIdle(Duration.ZERO));
        rig.backEnd.onCreate(Resource::breakDown);
        call(pool, 1);
        rig.time.pass(ofSeconds(10));
        rig.backEnd.heal();
        rig.time.pass(ofSeconds(3));
        pool.refresh();
        rig.backEnd.onCreate(Resource::breakDown);
        call(pool, 1);
        int attempts = rig.backEnd.attempts();

        rig.time.pass(ofMillis(100));

        assertThat(rig.backEnd.attempts()).isGreaterThan(attempts + 1);
    }
}
