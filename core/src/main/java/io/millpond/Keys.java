package io.millpond;

import static java.util.Objects.requireNonNull;

import io.millpond.engine.Budget;
import io.millpond.engine.Census;
import io.millpond.engine.Engine;
import io.millpond.engine.Lender;
import io.millpond.engine.Stat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A keyed pool's engines: opens one for a key on first use, and forgets it when it has ended. */
final class Keys<K, T> {
    final Monitor monitor;

    private final String name;
    private final Function<? super K, Lifecycle<T>> lifecycles;
    private final Function<? super K, PoolConfig> configs;
    private final Budget budget;
    private final int maxTotal;
    private final Optional<PoolListener> sharedListener;
    private final CompletableFuture<Void> terminated = new CompletableFuture<>();

    /**
     * The lender of each key's newest engine, which may be closed. With many keys, going by way of the engine would cost
     * each loan a cache miss. Read freely; written under this object's lock.
     */
    private final Map<K, Lender> newest = new ConcurrentHashMap<>();

    // Guarded by this object's lock.
    private final Map<Engine, K> running = new HashMap<>();
    private final Map<K, Integer> runningPerKey = new HashMap<>();
    private Census ended = Census.EMPTY;
    private @Nullable PoolConfig sizes;
    private Optional<PoolListener> latestListener = Optional.empty();
    private Monitor latestMonitor;
    private long opened;
    private boolean suspended;
    private volatile boolean closed;

    Keys(
            String name,
            Function<? super K, Lifecycle<T>> lifecycles,
            Function<? super K, PoolConfig> configs,
            PoolConfig shared,
            int maxTotal,
            int maxTotalWaiters) {
        this.name = name;
        this.lifecycles = lifecycles;
        this.configs = configs;
        this.maxTotal = maxTotal;
        budget = new Budget(maxTotal, maxTotalWaiters);
        monitor = new Monitor(shared, this::forget);
        sharedListener = shared.listener();
        latestMonitor = monitor;
    }

    @Nullable
    Lender lenderOf(K key) {
        return newest.get(requireNonNull(key, "key"));
    }

    @Nullable
    Engine find(K key) {
        Lender lender = lenderOf(key);
        return lender == null ? null : lender.engine;
    }

    /** Returns the key's engine, which was open a moment ago. */
    Engine engineFor(K key) {
        Engine engine = find(key);
        return engine != null && !engine.isClosed() ? engine : open(key);
    }

    boolean isClosed() {
        return closed;
    }

    /** The user's functions run outside the lock, so a slow one holds up only its own key. */
    private Engine open(K key) {
        checkOpen();
        Lifecycle<T> lifecycle = requireNonNull(lifecycles.apply(key), "The lifecycle function returned null");
        PoolConfig config = requireNonNull(configs.apply(key), "The config function returned null");
        synchronized (this) {
            checkOpen();
            Engine earlier = find(key);
            if (earlier != null && !earlier.isClosed()) {
                return earlier;
            }
            Engine engine = build(lifecycle, sizes == null ? config : config.resized(sizes.minIdle(), sizes.maxSize()));
            if (earlier != null) {
                engine.succeed(earlier);
            }
            engine.start();
            running.put(engine, key);
            runningPerKey.merge(key, 1, Integer::sum);
            newest.put(key, engine.lender);
            return engine;
        }
    }

    /** A key is numbered rather than printed, as its text could be a URL with a password. */
    private Engine build(Lifecycle<T> lifecycle, PoolConfig config) {
        opened++;
        String keyName = config.name().filter(own -> !own.equals(name)).orElse(name + "#" + opened);
        Engine engine = new Engine(
                EngineSettings.of(keyName, config, lifecycle, 0), lifecycle.hooks(), monitorFor(config), budget);
        if (suspended) {
            engine.suspend();
        }
        return engine;
    }

    /** Keys with the same listener share a monitor where they can, so that they warn once between them. */
    private Monitor monitorFor(PoolConfig config) {
        if (config.listener().isEmpty() || config.listener().equals(sharedListener)) {
            return monitor;
        }
        if (!config.listener().equals(latestListener)) {
            latestListener = config.listener();
            latestMonitor = new Monitor(config, this::forget);
        }
        return latestMonitor;
    }

    private void checkOpen() {
        if (closed) {
            throw new PoolClosedException("Pool " + name + " is closed");
        }
    }

    synchronized List<Engine> engines() {
        return List.copyOf(running.keySet());
    }

    synchronized int count() {
        return newest.size();
    }

    Census census() {
        Census sum;
        List<Engine> engines;
        synchronized (this) {
            sum = ended.inState(suspended, closed);
            engines = engines();
        }
        for (Engine engine : engines) {
            sum = sum.plus(engine.census());
        }
        return sum.with(Stat.MAX_SIZE, maxTotal);
    }

    synchronized void resize(int minIdle, int maxSize) {
        sizes = PoolConfig.defaults().resized(minIdle, maxSize);
        engines().forEach(engine -> engine.resize(minIdle, maxSize));
    }

    synchronized void setSuspended(boolean suspend) {
        suspended = suspend;
        engines().forEach(suspend ? Engine::suspend : Engine::resume);
    }

    /** Closes every engine, and returns those that had not ended. */
    List<Engine> shutdown() {
        List<Engine> engines;
        synchronized (this) {
            closed = true;
            engines = engines();
        }
        engines.forEach(engine -> engine.shutdown.begin());
        finishIfDone();
        return engines;
    }

    CompletableFuture<Void> whenDone() {
        return terminated.copy();
    }

    /** Dependents of the future may block, so they run only after the engine has let go of its threads. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void forget(Engine engine) {
        Census last = engine.census().countersOnly();
        synchronized (this) {
            // The newest stays listed while an earlier one has loans out, to pass their count on to its successor.
            K key = requireNonNull(running.remove(engine));
            if (runningPerKey.merge(key, -1, Integer::sum) == 0) {
                runningPerKey.remove(key);
                newest.remove(key);
            }
            ended = ended.plus(last);
        }
        if (stopIfDone()) {
            engine.shutdown.whenDone().thenRun(() -> terminated.complete(null));
        }
    }

    void finishIfDone() {
        if (stopIfDone()) {
            terminated.complete(null);
        }
    }

    private synchronized boolean stopIfDone() {
        boolean done = closed && running.isEmpty();
        if (done) {
            monitor.stop();
        }
        return done;
    }
}
