package io.millpond.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millpond.KeyedPool;
import io.millpond.Lease;
import io.millpond.Lifecycle;
import io.millpond.Pool;
import io.millpond.PoolConfig;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Opens pools of fake resources for a test, and runs the {@link Audit} on each when the test ends. It also fails the
 * test if a thread dies of an exception, or the log shows an error or a resource's text. Use it as {@code
 * @RegisterExtension final Rig rig = new Rig()}.
 */
public final class Rig implements BeforeEachCallback, AfterEachCallback {
    /** How long anything may take on a loaded machine before it counts as stuck. */
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("millpond.test.patience", 25));

    /** The back end of each pool for which the test names no other. */
    public final BackEnd backEnd = new BackEnd();

    public final Simulation time = new Simulation();
    public final LogCapture log = new LogCapture();

    private final List<Audit> audits = new ArrayList<>();
    private final Queue<Hang> hangs = new ConcurrentLinkedQueue<>();
    private final Queue<Held> held = new ConcurrentLinkedQueue<>();
    private final Queue<Thread> threads = new ConcurrentLinkedQueue<>();
    private final Queue<Throwable> uncaught = new ConcurrentLinkedQueue<>();
    private Thread.UncaughtExceptionHandler usualHandler;

    /** Something that a test does, and that may throw. */
    public interface Step {
        void run() throws Exception;
    }

    public Pool<Resource> open(PoolConfig.Builder config) {
        return open(backEnd.plain(), config);
    }

    public Pool<Resource> open(Lifecycle<Resource> lifecycle, PoolConfig.Builder config) {
        return open(backEnd, lifecycle, config);
    }

    public Pool<Resource> open(BackEnd source, PoolConfig.Builder config) {
        return open(source, source.plain(), config);
    }

    public Pool<Resource> open(BackEnd source, Lifecycle<Resource> lifecycle, PoolConfig.Builder config) {
        Pool<Resource> pool = Pool.open(lifecycle, config.build());
        audits.add(new Audit(this, pool, source));
        return pool;
    }

    public Borrower open(Way way, PoolConfig.Builder config) {
        return open(way, lifecycle -> lifecycle, config);
    }

    /** A keyed pool is used once, unless it is lazy, so that it starts as a plain one does. */
    public Borrower open(Way way, UnaryOperator<Lifecycle<Resource>> addHooks, PoolConfig.Builder config) {
        if (!way.isKeyed()) {
            return new Borrower(this, way, open(addHooks.apply(backEnd.plain()), config), null);
        }
        PoolConfig perKey = config.build();
        KeyedPool<Object, Resource> pool = audit(
                KeyedPool.open(key -> addHooks.apply(backEnd.plain(key)), perKey, perKey.maxSize()), key -> perKey);
        if (perKey.initialSize() > 0) {
            Lease<Resource> first = pool.tryAcquire(Borrower.KEY);
            assertThat(first).isNull();
            await(
                    "the key to fill",
                    () -> pool.stats().idle() >= perKey.initialSize()
                            && pool.stats().creating() == 0);
        }
        return new Borrower(this, way, null, pool);
    }

    public KeyedPool<Object, Resource> openKeyed(PoolConfig.Builder config, int maxTotal) {
        PoolConfig perKey = config.build();
        return audit(KeyedPool.open(backEnd::plain, perKey, maxTotal), key -> perKey);
    }

    /** Audits a keyed pool that the test opened on this rig's back end. */
    public KeyedPool<Object, Resource> audit(KeyedPool<Object, Resource> pool, Function<Object, PoolConfig> configs) {
        audits.add(new Audit(this, pool, backEnd, configs));
        return pool;
    }

    /** Tells the audit of a maximum that was neither the first nor the last. */
    public void allowSize(int most) {
        audits.forEach(audit -> audit.allow(most));
    }

    /** Borrows while driving the simulation. The loan is released before the audit, if the test has not ended it. */
    public Held hold(Pool<Resource> pool) {
        return releaseLater(Held.of(result(pool.acquireAsync(PATIENCE))));
    }

    public List<Held> hold(Pool<Resource> pool, int count) {
        return new Borrower(this, Way.ASYNC, pool, null).hold(count);
    }

    public Held hold(KeyedPool<Object, Resource> pool, Object key) {
        return releaseLater(Held.of(result(pool.acquireAsync(key, PATIENCE))));
    }

    public Held releaseLater(Held loan) {
        held.add(loan);
        return loan;
    }

    /** Returns a hang that ends with the test at the latest. */
    public Hang hang() {
        Hang hang = new Hang();
        hangs.add(hang);
        return hang;
    }

    /** Starts a thread, which must end by the end of the test and throw nothing. */
    public Thread start(Step step) {
        Thread thread = new Thread(() -> {
            try {
                step.run();
            } catch (Throwable failure) {
                uncaught.add(failure);
            }
        });
        thread.setDaemon(true);
        threads.add(thread);
        thread.start();
        return thread;
    }

    /** Runs a task on a new thread. */
    public <R> CompletableFuture<R> spawn(Callable<R> task) {
        CompletableFuture<R> outcome = new CompletableFuture<>();
        start(() -> {
            try {
                outcome.complete(task.call());
            } catch (Throwable failure) {
                outcome.completeExceptionally(failure);
            }
        });
        return outcome;
    }

    /** Waits for all threads started so far. */
    public void awaitThreads() {
        await("the test's threads to end", () -> {
            threads.removeIf(thread -> !thread.isAlive());
            return threads.isEmpty();
        });
    }

    /** Waits for a condition, driving the simulation but not its clock. */
    public void await(String what, BooleanSupplier condition) {
        long startedAt = System.nanoTime();
        for (long pause = 10_000; ; pause = Math.min(2 * pause, 1_000_000)) {
            time.settle();
            if (condition.getAsBoolean()) {
                return;
            }
            if (System.nanoTime() - startedAt > PATIENCE.toNanos()) {
                List<Object> stats =
                        audits.stream().<Object>map(audit -> audit.pool.stats()).toList();
                throw new AssertionError("Gave up waiting for " + what + ": " + stats, uncaught.peek());
            }
            LockSupport.parkNanos(pause);
        }
    }

    /** Waits until no more than a few of the objects are still reachable. */
    public void awaitCollection(String what, List<? extends Reference<?>> references, int mostKept) {
        await(what + " to be collected", () -> {
            System.gc();
            return references.stream().filter(kept -> !kept.refersTo(null)).count() <= mostKept;
        });
    }

    public <R> R result(CompletableFuture<R> future) {
        await("a future", future::isDone);
        return future.join();
    }

    /** Returns what the future fails with. */
    public Throwable failure(CompletableFuture<?> future) {
        Throwable thrown = catchThrowable(() -> result(future));
        if (!(thrown instanceof CompletionException)) {
            throw new AssertionError("The future did not fail", thrown);
        }
        return thrown.getCause();
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        log.start();
        usualHandler = Thread.getDefaultUncaughtExceptionHandler();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> uncaught.add(failure));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        try {
            time.delayWork(Duration.ZERO);
            audits.forEach(audit -> audit.backEnd.heal());
            hangs.forEach(Hang::end);
            held.forEach(Held::release);
            if (context.getExecutionException().isEmpty()) {
                auditAll();
            }
        } finally {
            audits.forEach(audit -> audit.pool.close(Duration.ZERO));
            Thread.setDefaultUncaughtExceptionHandler(usualHandler);
            log.close();
        }
    }

    private void auditAll() {
        awaitThreads();
        audits.forEach(Audit::run);
        if (!uncaught.isEmpty()) {
            throw new AssertionError("A thread threw", uncaught.peek());
        }
        assertThat(log.messages(Level.SEVERE)).isEmpty();
        assertThat(log.records()).noneMatch(logged -> logged.getMessage().contains(Resource.SECRET));
    }
}
