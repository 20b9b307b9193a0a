package io.millpond;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millpond.testing.BackEnd;
import io.millpond.testing.Hang;
import io.millpond.testing.Held;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Named pools are made once, and closed together. */
class PoolRegistryTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final PoolRegistry registry = new PoolRegistry();

    private Pool<Resource> open(String name) {
        return rig.open(new BackEnd(), rig.time.config().name(name).maxSize(1));
    }

    @Test
    void aPoolIsFoundByItsName() {
        Pool<Resource> orders = registry.register(open("orders"));
        Pool<Resource> other = registry.register("audit", open("other"));

        Pool<Resource> found = registry.get("orders");

        assertThat(found).isSameAs(orders);
        assertThat(registry.pools()).containsExactly(Map.entry("audit", other), Map.entry("orders", orders));
        assertThat(registry.find("other")).isEmpty();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> registry.get("ordres"))
                .withMessageContainingAll("ordres", "[audit, orders]");
    }

    @Test
    void aDuplicateNameIsAnErrorThatHarmsNeitherPool() {
        Pool<Resource> first = registry.register(open("orders"));
        Pool<Resource> second = open("orders");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> registry.register(second))
                .withMessageContaining("orders");

        assertThat(registry.find("orders")).containsSame(first);
        assertThat(List.of(first, second)).noneMatch(pool -> pool.stats().closed());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "two\nlines"})
    void aNameMustBeOneLineOfText(String name) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> registry.getOrCreate(name, this::open))
                .withMessageContaining("name");
    }

    @Test
    void firstUseOpensAPoolOnceAndHoldsUpNoOtherName() {
        Hang opening = rig.hang();
        Pool<Resource> slow = open("slow");
        List<CompletableFuture<Pool<Resource>>> callers = Stream.generate(() ->
                        rig.spawn(() -> registry.getOrCreate("slow", name -> {
                            opening.here();
                            return slow;
                        })))
                .limit(4)
                .toList();
        rig.await("the opening", () -> opening.arrivals() > 0);

        assertThat(registry.getOrCreate("quick", this::open).name()).isEqualTo("quick");
        assertThat(registry.find("slow")).isEmpty();
        opening.end();

        assertThat(callers).extracting(rig::result).containsOnly(slow);
        assertThat(opening.arrivals()).isEqualTo(1);
    }

    @Test
    void afterAFailedOpeningTheNextCallerTriesAgain() {
        assertThatThrownBy(() -> registry.getOrCreate("orders", name -> {
                    throw new PoolUnavailableException("down");
                }))
                .hasMessage("down");
        assertThatNullPointerException().isThrownBy(() -> registry.getOrCreate("orders", name -> null));
        assertThatIllegalStateException()
                .isThrownBy(() -> registry.getOrCreate("orders", name -> registry.getOrCreate(name, this::open)));

        assertThat(registry.getOrCreate("orders", this::open).stats().idle()).isEqualTo(1);
    }

    @Test
    void closingOnePoolFreesItsName() {
        Pool<Resource> first = registry.getOrCreate("orders", this::open);
        Pool<Resource> other = registry.getOrCreate("other", this::open);

        assertThat(registry.close("orders")).isTrue();

        assertThat(registry.close("orders")).isFalse();
        assertThat(first.stats().closed()).isTrue();
        assertThat(other.stats().closed()).isFalse();
        assertThat(registry.getOrCreate("orders", this::open)).isNotSameAs(first);
    }

    @Test
    void closeClosesEveryPoolThoughOneThrowsAndThenRefusesNewOnes() {
        RuntimeException failure = new IllegalStateException();
        Pool<Resource> inner = open("a");
        registry.register(new ForwardingPool() {
            @Override
            protected ManagedPool delegate() {
                return inner;
            }

            @Override
            public void close() {
                throw failure;
            }
        });
        Pool<Resource> other = registry.register(open("b"));

        assertThatThrownBy(registry::close)
                .isInstanceOf(PoolException.class)
                .cause()
                .isSameAs(failure);

        assertThat(other.stats().destroyed()).isEqualTo(1);
        assertThat(registry.pools()).isEmpty();
        assertThatThrownBy(() -> registry.register(open("c"))).isInstanceOf(PoolClosedException.class);
        assertThatThrownBy(() -> registry.getOrCreate("c", this::open)).isInstanceOf(PoolClosedException.class);
    }

    @Test
    void closeWithGraceEndsTheLoansThatRemain() {
        List<Held> loans = Stream.of("a", "b")
                .map(name -> rig.hold(registry.register(open(name))))
                .toList();

        registry.close(ofMillis(5));

        assertThat(loans).allMatch(loan -> loan.resource.isDestroyed());
    }

    @Test
    void aPoolThatWasOpeningWhenTheRegistryClosedIsClosedToo() {
        Pool<Resource> pool = open("late");

        assertThatThrownBy(() -> registry.getOrCreate("late", name -> {
                    registry.close();
                    return pool;
                }))
                .isInstanceOf(PoolClosedException.class);

        assertThat(pool.stats().closed()).isTrue();
    }

    @Test
    void theGlobalRegistryStaysUsableAfterItCloses() {
        for (int life = 0; life < 2; life++) {
            Pool<Resource> pool = PoolRegistry.global().register(open("orders"));

            PoolRegistry.global().close();

            assertThat(pool.stats().closed()).isTrue();
        }
    }

    @Test
    void aWatcherHearsOfEachChangeUntilItStops() {
        List<Integer> sizes = new ArrayList<>();
        Runnable stop = registry.watch(() -> sizes.add(registry.pools().size()));

        registry.register(open("a"));
        registry.getOrCreate("b", this::open);
        registry.getOrCreate("b", this::open);
        registry.close("a");
        stop.run();
        registry.close();

        assertThat(sizes).containsExactly(1, 2, 1);
    }

    @Test
    void aWatcherThatThrowsIsLoggedAndDisturbsNoOne() {
        AtomicInteger heard = new AtomicInteger();
        registry.watch(() -> {
            throw new IllegalStateException();
        });
        registry.watch(heard::incrementAndGet);

        registry.register(open("orders"));

        assertThat(heard).hasValue(1);
        assertThat(rig.log.warnings()).singleElement().asString().contains("watcher");
    }
}
