package io.millpond.engine;

import java.util.concurrent.atomic.AtomicInteger;

/** A limit on waiters. An unlimited one counts nothing. */
final class Places {
    private final int limit;
    private final AtomicInteger taken = new AtomicInteger();

    Places(int limit) {
        this.limit = limit;
    }

    boolean tryTake(int extraPlaces) {
        if (limit == Integer.MAX_VALUE) {
            return true;
        }
        for (int seen = taken.get(); seen < (long) limit + extraPlaces; seen = taken.get()) {
            if (taken.compareAndSet(seen, seen + 1)) {
                return true;
            }
        }
        return false;
    }

    void giveBack() {
        if (limit != Integer.MAX_VALUE) {
            taken.decrementAndGet();
        }
    }
}
