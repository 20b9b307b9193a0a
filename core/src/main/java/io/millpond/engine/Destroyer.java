package io.millpond.engine;

import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Destroys resources on workers. A resource keeps its place in the pool until its destroy ends or is written off. */
final class Destroyer {
    private static final int MOST_AT_ONCE = 16;

    private final Engine engine;
    private final Queue<Entry> dead = new ConcurrentLinkedQueue<>();
    private final AtomicInteger pending = new AtomicInteger();

    Destroyer(Engine engine) {
        this.engine = engine;
    }

    /** Resources being destroyed, or waiting to be. */
    int pending() {
        return pending.get();
    }

    /** Retires a held entry that is doomed. Lock-free. */
    void retire(Entry entry) {
        retire(entry, entry.fate);
    }

    /** Retires a held entry. Lock-free. */
    void retire(Entry entry, Reason reason) {
        engine.capacity.died();
        discard(entry, reason);
    }

    /** Retires a held entry that no longer counts as live. */
    void discard(Entry entry, Reason reason) {
        pending.incrementAndGet();
        engine.stock.reserve.forget(entry);
        entry.fate = reason;
        entry.bury();
        dead.add(entry);
        engine.upkeep.request();
    }

    void dispatch(long now) {
        while (engine.calls.running(Hook.DESTROY) < MOST_AT_ONCE && !dead.isEmpty()) {
            Entry entry = dead.remove();
            if (entry.isQueued()) {
                engine.stock.tidy(entry.shard);
            }
            engine.calls.start(new Destroy(entry, Objects.requireNonNull(entry.resource), entry.fate, now));
        }
    }

    /** Destroys what a written-off create made in the end. */
    void destroyUnowned(Object resource, long now) {
        pending.incrementAndGet();
        engine.calls.start(new Destroy(null, resource, Reason.HUNG, now));
    }

    private final class Destroy extends Call {
        private final @Nullable Entry entry;
        private final Object resource;
        private final Reason reason;

        Destroy(@Nullable Entry entry, Object resource, Reason reason, long now) {
            super(Destroyer.this.engine, Hook.DESTROY, now);
            this.entry = entry;
            this.resource = resource;
            this.reason = reason;
        }

        @Override
        boolean perform() {
            try {
                engine.hooks.destroy(resource);
            } catch (Throwable failure) {
                engine.notices.failed(Hook.DESTROY, failure);
            }
            return true;
        }

        @Override
        void conclude(long now) {
            count();
            vacate();
        }

        @Override
        void writeOff(long now) {
            vacate();
        }

        @Override
        void concludeLate(long now) {
            count();
        }

        private void count() {
            engine.tally.destroyed(reason);
            engine.notices.destroyed(reason);
        }

        private void vacate() {
            if (entry != null) {
                engine.slots.vacate(entry);
                engine.capacity.vacate();
            }
            pending.decrementAndGet();
        }
    }
}
