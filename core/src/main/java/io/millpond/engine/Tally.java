package io.millpond.engine;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;

/** A pool's running counts. None changes during a loan that did not wait, unless hold timing is on. */
@SuppressWarnings("EnumOrdinal")
final class Tally {
    static final int STATS = Stat.values().length;
    static final int FIGURES = STATS + Reason.values().length;

    final Timing waits = new Timing();
    final Timing holds = new Timing();

    private final AtomicLongArray figures = new AtomicLongArray(FIGURES);

    static int indexOf(Stat stat) {
        return stat.ordinal();
    }

    static int indexOf(Reason reason) {
        return STATS + reason.ordinal();
    }

    long get(Stat stat) {
        return figures.get(indexOf(stat));
    }

    void add(Stat stat) {
        add(stat, 1);
    }

    void add(Stat stat, int change) {
        figures.addAndGet(indexOf(stat), change);
    }

    void destroyed(Reason reason) {
        figures.incrementAndGet(indexOf(reason));
    }

    long[] copy() {
        long[] copy = new long[FIGURES];
        Arrays.setAll(copy, figures::get);
        return copy;
    }
}
