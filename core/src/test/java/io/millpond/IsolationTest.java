package io.millpond;

import static java.time.Duration.ofMillis;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.testing.BackEnd;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Pools share threads, but not a queue for them. */
class IsolationTest {
    private static final int KEYS = 10_000;

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void aKeyedPoolsBacklogOfConnectsHoldsUpNeitherAnotherPoolNorADeadline() {
        KeyedPool<Object, Resource> crowded =
                rig.openKeyed(rig.time.configWithWorkers().maxSize(1), KEYS + 1);
        rig.backEnd.onCreate(resource -> LockSupport.parkNanos(90_000_000));
        crowded.suspend();
        List<CompletableFuture<Object>> uses = IntStream.range(0, KEYS)
                .mapToObj(key -> crowded.useAsync(key, PoolConfig.NEVER, resource -> completedFuture(resource.key)))
                .toList();
        crowded.resume();
        rig.time.settle();

        Pool<Resource> other =
                rig.open(new BackEnd(), rig.time.configWithWorkers().initialSize(0));
        rig.hold(other);
        CompletableFuture<Lease<Resource>> impatient = crowded.acquireAsync("last", ofMillis(1));
        rig.time.pass(ofMillis(1), ofMillis(1), () -> {});

        assertThat(rig.failure(impatient)).isInstanceOf(PoolTimeoutException.class);
        assertThat(rig.backEnd.attempts()).isLessThan(KEYS);
        rig.backEnd.heal();
        uses.forEach(rig::result);
        crowded.close();
    }
}
