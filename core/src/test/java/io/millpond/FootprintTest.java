package io.millpond;

import static io.millpond.PoolConfig.NEVER;
import static io.millpond.testing.Rig.PATIENCE;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millpond.testing.Borrower;
import io.millpond.testing.Events;
import io.millpond.testing.Held;
import io.millpond.testing.Jvm;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import io.millpond.testing.Way;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.agrona.concurrent.NanoClock;
import org.jctools.util.Pow2;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a pool costs in memory, threads and processor time, and that it leaves nothing behind. */
class FootprintTest {
    private static final long HEAP_NOISE = 3_000_000;

    @RegisterExtension
    final Rig rig = new Rig();

    @ParameterizedTest
    @EnumSource(names = {"LEASE", "TICKET"})
    void aMillionLoansReturnedOnAnotherThreadLeaveTheHeapFlat(Way way) throws Exception {
        int batch = 1_000;
        Borrower pool = rig.open(way, PoolConfig.builder().minIdle(batch).executor(Runnable::run));
        ExecutorService returner = Executors.newSingleThreadExecutor();
        long before = Jvm.liveHeapBytes();

        for (int round = 0; round < 1_000_000 / batch; round++) {
            List<Held> loans = new ArrayList<>();
            while (loans.size() < batch) {
                loans.add(pool.acquire());
            }
            returner.submit(() -> loans.forEach(Held::release)).get();
        }

        assertThat(Jvm.liveHeapBytes() - before).isLessThan(HEAP_NOISE);
        returner.shutdown();
        assertThat(pool.stats().idle()).isEqualTo(batch);
        assertThat(pool.stats().acquired()).isEqualTo(1_000_000);
    }

    @Test
    void threadsThatBorrowOnceAndEndAreNotKept() throws Exception {
        Pool<Resource> pool = rig.open(PoolConfig.builder().maxSize(4));
        List<WeakReference<Thread>> borrowers = new CopyOnWriteArrayList<>();

        for (int thread = 0; thread < 1_000; thread++) {
            rig.start(() -> pool.use(PATIENCE, resource -> borrowers.add(new WeakReference<>(Thread.currentThread()))));
        }
        rig.awaitThreads();

        assertThat(borrowers).hasSize(1_000);
        // Each resource remembers its last holder, and the line its last waiter.
        rig.awaitCollection("the threads", borrowers, 8);
        assertThat(pool.stats().idle()).isEqualTo(4);
    }

    @Test
    void aHundredThousandShortVirtualThreadsLeaveTheHeapFlat() throws Exception {
        ExecutorService threads = Jvm.virtualThreads();
        Borrower pool = rig.open(Way.LEASE, PoolConfig.builder().maxSize(4));
        Callable<Void> borrowOnce = () -> {
            pool.acquire().release();
            return null;
        };
        long before = Jvm.liveHeapBytes();

        for (int batch = 0; batch < 100; batch++) {
            threads.invokeAll(Collections.nCopies(1_000, borrowOnce));
        }

        assertThat(Jvm.liveHeapBytes() - before).isLessThan(HEAP_NOISE);
        assertThat(pool.stats().acquired()).isEqualTo(100_000);
        assertThat(pool.stats().idle()).isEqualTo(4);
    }

    @Test
    void waitingVirtualThreadsHoldNoCarrierAndUseNoProcessor() throws Exception {
        ExecutorService threads = Jvm.virtualThreads();
        Pool<Resource> pool = rig.open(PoolConfig.builder().maxSize(4));
        List<Held> loans = rig.hold(pool, 4);
        List<Future<Integer>> waiters = new ArrayList<>();
        for (int thread = 0; thread < 2_000; thread++) {
            waiters.add(threads.submit(() -> pool.use(NEVER, resource -> resource.id)));
        }
        // If waiters pinned their carriers, only as many as there are carriers could get this far.
        rig.await("all to wait", () -> pool.stats().waiting() == 2_000);
        Supplier<Long> used = () -> Jvm.cpuNanos(name -> name.matches("ForkJoinPool-.*|millpond-.*"));
        long before = used.get();
        long startedAt = System.nanoTime();

        assertThatThrownBy(() -> pool.acquire(ofMillis(300))).isInstanceOf(PoolTimeoutException.class);

        assertThat(used.get() - before).isLessThan((System.nanoTime() - startedAt) / 4);
        loans.forEach(Held::release);
        for (Future<Integer> waiter : waiters) {
            assertThat(waiter.get()).isBetween(1, 4);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ASYNC", "KEYED_ASYNC"})
    void waitersThatLeaveFromBehindOneThatStaysAreNotKept(Way way) {
        Borrower pool = rig.open(way, rig.time.config().maxSize(1));
        pool.hold();
        CompletableFuture<Lease<Resource>> stays = pool.acquireAsync(ofMinutes(1));
        long before = Jvm.liveHeapBytes();

        rig.time.pass(ofMillis(500), ofMillis(1), () -> {
            for (int caller = 0; caller < 100; caller++) {
                pool.acquireAsync(ofHours(1)).complete(null);
            }
        });

        assertThat(Jvm.liveHeapBytes() - before).isLessThan(HEAP_NOISE);
        assertThat(pool.stats().waiting()).isEqualTo(1);
        stays.cancel(false);
    }

    @Test
    void aDestroyedResourceIsNotKeptEvenByItsLease() throws Exception {
        try (Pool<Object> pool = Pool.open(Lifecycle.of(Object::new, resource -> {}), PoolConfig.fixed(1))) {
            Lease<Object> lease = pool.acquire();
            WeakReference<Object> resource = new WeakReference<>(lease.get());

            lease.invalidate();

            rig.awaitCollection("the resource", List.of(resource), 0);
            assertThat(lease.isLive()).isFalse();
        }
    }

    @Test
    void aLoanReadsNoClock() throws Exception {
        AtomicInteger reads = new AtomicInteger();
        NanoClock counting = () -> {
            reads.incrementAndGet();
            return 0;
        };
        Pool<Resource> pool = rig.open(
                rig.backEnd.validating(), rig.time.config().clock(counting).listener(new Events()));
        rig.time.settle();
        reads.set(0);

        for (int loan = 0; loan < 1_000; loan++) {
            pool.acquire().close();
            pool.tickets().release(pool.tickets().acquire());
        }

        assertThat(reads).hasValue(0);
    }

    @Test
    void noThreadOrClassLoaderOutlivesTheLastPool() throws Exception {
        WeakReference<ClassLoader> loader = runInOwnLoader();

        rig.awaitCollection("the class loader", List.of(loader), 0);
    }

    /** A copy of Millpond of its own, whose last pool is the application's whatever other tests have open. */
    private WeakReference<ClassLoader> runInOwnLoader() throws Exception {
        URL[] classPath = Stream.of(Application.class, Pool.class, NanoClock.class, Pow2.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        try (URLClassLoader loader = new URLClassLoader(classPath, ClassLoader.getPlatformClassLoader())) {
            Callable<?> application = (Callable<?>) loader.loadClass(Application.class.getName())
                    .getConstructor()
                    .newInstance();
            List<?> threads = (List<?>) application.call();
            assertThat(threads).hasSizeGreaterThan(1).allMatch(thread -> ((Thread) thread).isDaemon());
            for (Object thread : threads) {
                // Less than an idle worker would stay by itself.
                ((Thread) thread).join(5_000);
                assertThat(((Thread) thread).isAlive())
                        .as("%s is alive", thread)
                        .isFalse();
            }
            return new WeakReference<>(loader);
        }
    }

    /** Uses most of Millpond, closes it all, and returns the threads that were started for it. */
    public static final class Application implements Callable<List<Thread>> {
        @Override
        public List<Thread> call() throws Exception {
            PoolConfig config = PoolConfig.builder()
                    .maxSize(2)
                    .statusInterval(ofHours(1))
                    .jmx(true)
                    .build();
            Lifecycle<Object> lifecycle = Lifecycle.of(Object::new, resource -> {});
            try (PoolRegistry registry = PoolRegistry.global()) {
                Pool<Object> pool = registry.register(Pool.open(lifecycle, config));
                KeyedPool<String, Object> keyed = registry.register(KeyedPool.open(key -> lifecycle, config, 2));
                pool.acquire().invalidate();
                pool.reserve(1).close();
                keyed.acquireAsync("key", NEVER).join().close();
                return Thread.getAllStackTraces().keySet().stream()
                        .filter(thread -> thread.getContextClassLoader() == Pool.class.getClassLoader())
                        .toList();
            }
        }
    }
}
