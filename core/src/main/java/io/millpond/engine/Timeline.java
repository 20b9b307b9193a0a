package io.millpond.engine;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import org.agrona.concurrent.NanoClock;
import org.agrona.concurrent.SystemNanoClock;

/** One clock, and a housekeeper's chores that go by it. Times count from its start, so a clock may wrap. */
final class Timeline {
    final Scheduler scheduler;
    final NanoClock clock;

    /** Guarded by the scheduler's lock. */
    int users;

    private final long origin;

    /** The housekeeper's own. */
    private final Queue<Chore> chores = new PriorityQueue<>(Comparator.comparingLong(chore -> chore.dueAt));

    Timeline(Scheduler scheduler, NanoClock clock) {
        this.scheduler = scheduler;
        this.clock = clock;
        origin = clock.nanoTime();
    }

    long now() {
        return clock.nanoTime() - origin;
    }

    /** Whether parking for a span of this clock's time takes that long. */
    boolean isSystemTime() {
        return clock instanceof SystemNanoClock;
    }

    long nextDueAt() {
        Chore first = chores.peek();
        return first == null ? Time.NEVER : first.dueAt;
    }

    Chore takeNext() {
        Chore first = chores.remove();
        first.dueAt = Time.NEVER;
        return first;
    }

    /** A chore that is already due sooner stays where it is, as moving one means a search. */
    void schedule(Chore chore, long dueAt) {
        if (dueAt < chore.dueAt) {
            if (chore.dueAt != Time.NEVER) {
                chores.remove(chore);
            }
            chore.dueAt = dueAt;
            chores.add(chore);
        }
    }
}
