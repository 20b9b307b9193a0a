package io.millpond.engine;

import java.lang.System.Logger.Level;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.NanoClock;
import org.jspecify.annotations.Nullable;

/** The housekeeper's duty cycle: runs the chores of any number of pools, a few per step. */
final class Scheduler implements Agent {
    static final String ROLE = "millpond-housekeeper";

    private static final int CHORES_PER_STEP = 4;

    /** An injected clock can jump without notice, so it is read at least this often. */
    private static final long INJECTED_CLOCK_POLL = 5 * Time.MILLISECOND;

    private final AtomicReference<@Nullable Chore> newlyWoken = new AtomicReference<>();
    private volatile Timeline[] timelines = {};

    /** Null when the user's own loop does the driving. */
    volatile @Nullable Thread thread;

    private @Nullable Chore woken;

    synchronized Timeline attach(NanoClock clock) {
        Timeline timeline = Arrays.stream(timelines)
                .filter(known -> known.clock == clock)
                .findAny()
                .orElseGet(() -> addTimeline(clock));
        timeline.users++;
        return timeline;
    }

    synchronized void detach(Timeline timeline) {
        timeline.users--;
        if (timeline.users == 0) {
            timelines =
                    Arrays.stream(timelines).filter(known -> known != timeline).toArray(Timeline[]::new);
            LockSupport.unpark(thread);
        }
    }

    boolean isUnused() {
        return timelines.length == 0;
    }

    void wake(Chore chore) {
        Chore next;
        do {
            next = newlyWoken.get();
            chore.nextWoken = next;
        } while (!newlyWoken.compareAndSet(next, chore));
        LockSupport.unpark(thread);
    }

    @Override
    public int doWork() {
        int done = runWoken();
        for (Timeline timeline : timelines) {
            done += runDue(timeline);
        }
        return done;
    }

    @Override
    public String roleName() {
        return ROLE;
    }

    /** How long the housekeeper may park, unless it is woken. */
    long nanosUntilDue() {
        long nanos = newlyWoken.get() == null && !isUnused() ? Time.NEVER : 0;
        for (Timeline timeline : timelines) {
            long span = timeline.isSystemTime() ? timeline.nextDueAt() - timeline.now() : INJECTED_CLOCK_POLL;
            nanos = Math.min(nanos, span);
        }
        return nanos;
    }

    private int runWoken() {
        if (woken == null && newlyWoken.get() != null) {
            woken = newlyWoken.getAndSet(null);
        }
        int done = 0;
        for (Chore chore = woken; chore != null && done < CHORES_PER_STEP; chore = woken) {
            woken = chore.nextWoken;
            chore.nextWoken = null;
            chore.woken.set(false);
            run(chore, chore.timeline.now());
            done++;
        }
        return done;
    }

    private static int runDue(Timeline timeline) {
        long now = timeline.now();
        int done = 0;
        while (done < CHORES_PER_STEP && timeline.nextDueAt() <= now) {
            Chore chore = timeline.takeNext();
            if (chore != null) {
                run(chore, now);
            }
            done++;
        }
        return done;
    }

    private static void run(Chore chore, long now) {
        long next = Time.after(now, Time.SECOND);
        try {
            next = chore.run(now);
        } catch (Throwable failure) {
            // Most likely the heap ran out. The other pools must not lose their housekeeper.
            System.getLogger("io.millpond").log(Level.ERROR, "A housekeeping step failed", failure);
        } finally {
            chore.timeline.schedule(chore, next);
        }
    }

    private Timeline addTimeline(NanoClock clock) {
        Timeline timeline = new Timeline(this, clock);
        Timeline[] more = Arrays.copyOf(timelines, timelines.length + 1);
        more[more.length - 1] = timeline;
        timelines = more;
        return timeline;
    }
}
