package io.millpond.engine;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import org.agrona.concurrent.NanoClock;
import org.agrona.concurrent.SystemNanoClock;
import org.jspecify.annotations.Nullable;

/** One clock, and a housekeeper's chores that go by it. Times count from its start, so a clock may wrap. */
final class Timeline {
    final Scheduler scheduler;
    final NanoClock clock;

    /** Guarded by the scheduler's lock. */
    int users;

    private final long origin;

    /** The housekeeper's own. */
    private final Queue<Appointment> appointments =
            new PriorityQueue<>(Comparator.comparingLong(appointment -> appointment.dueAt));

    /** A chore's place in the queue, reused from one run to the next. */
    static final class Appointment {
        /** Null once cancelled. */
        private @Nullable Chore chore;

        /** Never, unless it is in the queue. */
        private long dueAt = Time.NEVER;

        Appointment(Chore chore) {
            this.chore = chore;
        }
    }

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
        Appointment first = appointments.peek();
        return first == null ? Time.NEVER : first.dueAt;
    }

    /** Returns null if the next appointment was cancelled. */
    @Nullable
    Chore takeNext() {
        Appointment first = appointments.remove();
        first.dueAt = Time.NEVER;
        return first.chore;
    }

    /** Removing an appointment would mean a search, so an earlier one stands and a later one is left to lapse. */
    void schedule(Chore chore, long dueAt) {
        if (dueAt < chore.appointment.dueAt) {
            if (chore.appointment.dueAt != Time.NEVER) {
                chore.appointment.chore = null;
                chore.appointment = new Appointment(chore);
            }
            chore.appointment.dueAt = dueAt;
            appointments.add(chore.appointment);
        }
    }
}
