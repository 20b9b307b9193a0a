package io.millpond;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Pools by name, closed together. A name is never silently given to a second pool. */
public final class PoolRegistry implements AutoCloseable {
    private static final PoolRegistry GLOBAL = new PoolRegistry();

    private final Map<String, Registration> registrations = new ConcurrentHashMap<>();
    private final List<Runnable> watchers = new CopyOnWriteArrayList<>();
    private volatile boolean closed;

    /** A name, and its pool once that has opened. It completes with null if the opening failed. */
    private record Registration(Thread opener, CompletableFuture<@Nullable ManagedPool> pool) {}

    /** Makes an empty registry. */
    public PoolRegistry() {}

    /** Returns a ready instance for the whole application. */
    public static PoolRegistry global() {
        return GLOBAL;
    }

    /** Adds a pool under its own name, as {@link #register(String, ManagedPool)} does. */
    public <P extends ManagedPool> P register(P pool) {
        return register(pool.name(), pool);
    }

    /**
     * Adds a pool, and returns it. If this throws, the pool is left open.
     *
     * @throws IllegalArgumentException if the name is taken
     * @throws PoolClosedException if the registry is closed
     */
    public <P extends ManagedPool> P register(String name, P pool) {
        requireNonNull(pool, "pool");
        if (claim(name, new Registration(Thread.currentThread(), CompletableFuture.completedFuture(pool))) != null) {
            throw new IllegalArgumentException("A pool named " + name + " is already registered");
        }
        tellWatchers();
        return pool;
    }

    /**
     * Returns the named pool, as whatever type the caller expects.
     *
     * @throws IllegalArgumentException if there is none
     */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // A generic pool's type has no class literal.
    public <P extends ManagedPool> P get(String name) {
        return (P) find(name)
                .orElseThrow(() -> new IllegalArgumentException(
                        "There is no pool named " + Text.oneLine(name) + "; the names are " + pools().keySet()));
    }

    /** Returns the named pool, if it has opened. */
    public Optional<ManagedPool> find(String name) {
        return Optional.ofNullable(registrations.get(requireNonNull(name, "name")))
                .map(registration -> registration.pool.getNow(null));
    }

    /**
     * Returns the named pool, and opens it on first use. The function is given the name and runs once; other callers for
     * that name wait for it, and other names are not held up. If it throws, the next caller tries again.
     *
     * @throws PoolClosedException if the registry is closed
     */
    @SuppressWarnings("unchecked") // A generic pool's type has no class literal.
    public <P extends ManagedPool> P getOrCreate(String name, Function<String, P> open) {
        while (true) {
            Registration existing = registrations.get(requireNonNull(name, "name"));
            if (existing == null) {
                Registration own = new Registration(Thread.currentThread(), new CompletableFuture<>());
                existing = claim(name, own);
                if (existing == null) {
                    return create(name, own, open);
                }
            }
            if (existing.opener == Thread.currentThread() && !existing.pool.isDone()) {
                throw new IllegalStateException("Opening pool " + name + " asked for that same pool");
            }
            ManagedPool pool = existing.pool.join();
            if (pool != null) {
                return (P) pool;
            }
        }
    }

    /** Returns a snapshot of the pools, in order of name. */
    public Map<String, ManagedPool> pools() {
        Map<String, ManagedPool> pools = new TreeMap<>();
        registrations.keySet().forEach(name -> find(name).ifPresent(pool -> pools.put(name, pool)));
        return pools;
    }

    /**
     * Runs a callback after each change to {@link #pools}, on the thread that made it. If it throws, that is logged.
     *
     * @return an action that ends the watching
     */
    public Runnable watch(Runnable onChange) {
        watchers.add(requireNonNull(onChange, "onChange"));
        return () -> watchers.remove(onChange);
    }

    /** Closes the named pool and frees its name. Returns whether there was one. */
    public boolean close(String name) {
        Registration registration = registrations.get(requireNonNull(name, "name"));
        ManagedPool pool = registration == null ? null : registration.pool.getNow(null);
        if (pool == null || !registrations.remove(name, registration)) {
            return false;
        }
        closeEach(List.of(pool), ManagedPool::close);
        return true;
    }

    /** Closes every pool, and refuses new ones from then on. The {@linkplain #global global} registry stays usable. */
    @Override
    public void close() {
        closeEach(takeAll(), ManagedPool::close);
    }

    /** As {@link #close()}, with one period of grace for all pools' loans, after which they are destroyed. */
    public void close(Duration grace) {
        long nanos = Durations.timeout(grace);
        long startedAt = System.nanoTime();
        closeEach(
                takeAll(), pool -> pool.close(Duration.ofNanos(Math.max(0, nanos - (System.nanoTime() - startedAt)))));
    }

    private synchronized @Nullable Registration claim(String name, Registration registration) {
        if (closed) {
            throw new PoolClosedException("The registry is closed");
        }
        return registrations.putIfAbsent(Setting.NAME.check(name), registration);
    }

    private <P extends ManagedPool> P create(String name, Registration own, Function<String, P> open) {
        P pool;
        try {
            pool = requireNonNull(open.apply(name), "The function returned no pool");
        } catch (Throwable failure) {
            registrations.remove(name, own);
            own.pool.complete(null);
            throw failure;
        }
        if (!own.pool.complete(pool)) {
            pool.close();
            throw new PoolClosedException("The registry closed while pool " + name + " was opening");
        }
        tellWatchers();
        return pool;
    }

    /** A pool that is still opening is left for its opener to close. */
    private synchronized List<ManagedPool> takeAll() {
        closed = this != GLOBAL;
        List<ManagedPool> pools = new ArrayList<>();
        for (String name : List.copyOf(registrations.keySet())) {
            Registration registration = registrations.remove(name);
            if (registration != null) {
                registration.pool.complete(null);
                Optional.ofNullable(registration.pool.join()).ifPresent(pools::add);
            }
        }
        return pools;
    }

    /** Shuts all down first so that they drain side by side, and lets no failure keep another pool open. */
    @SuppressWarnings("FutureReturnValueIgnored") // Closing waits in its place.
    private void closeEach(List<ManagedPool> pools, Consumer<ManagedPool> close) {
        List<RuntimeException> failures = new ArrayList<>();
        for (Consumer<ManagedPool> step : List.<Consumer<ManagedPool>>of(ManagedPool::shutdown, close)) {
            for (ManagedPool pool : pools) {
                try {
                    step.accept(pool);
                } catch (RuntimeException failure) {
                    failures.add(failure);
                }
            }
        }
        tellWatchers();
        if (!failures.isEmpty()) {
            PoolException summary = new PoolException("Not every pool closed cleanly", failures.get(0));
            failures.subList(1, failures.size()).forEach(summary::addSuppressed);
            throw summary;
        }
    }

    private void tellWatchers() {
        for (Runnable watcher : watchers) {
            try {
                watcher.run();
            } catch (RuntimeException failure) {
                PoolLog.watcherFailed(failure);
            }
        }
    }
}
