package io.millpond.bench.pools;

import java.util.Collection;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The least that serves sleeping callers in order: each takes a number, and each release wakes the next one. */
class BareHandOff extends ObjectLender<Object> {
    /** More than any row has callers. */
    private static final int PLACES = 1 << 15;

    private final Queue<Object> idle;
    private final AtomicReferenceArray<@Nullable Thread> sleepers = new AtomicReferenceArray<>(PLACES);
    private final AtomicLong drawn = new AtomicLong();
    private final AtomicLong called;
    private final Runnable park;

    BareHandOff(Collection<?> resources, boolean timed) {
        park = timed ? () -> LockSupport.parkNanos(PATIENCE.toNanos()) : LockSupport::park;
        idle = new ConcurrentLinkedQueue<>(resources);
        called = new AtomicLong(resources.size());
    }

    @Override
    Object acquire() {
        long number = drawn.getAndIncrement();
        if (number >= called.get()) {
            sleepers.set(placeOf(number), Thread.currentThread());
            while (number >= called.get()) {
                park.run();
            }
        }
        return idle.remove();
    }

    @Override
    void release(Object resource) {
        idle.add(resource);
        LockSupport.unpark(sleepers.getAndSet(placeOf(called.getAndIncrement()), null));
    }

    private static int placeOf(long number) {
        return (int) (number % PLACES);
    }
}
