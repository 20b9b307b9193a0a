package io.millpond.engine;

import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import org.agrona.concurrent.NanoClock;
import org.jspecify.annotations.Nullable;

/** Who drives a {@link Scheduler}: a thread that lives while it has pools, or the user's own loop. */
public final class Keeper {
    /** Null for a manual housekeeper. */
    private final @Nullable ThreadFactory threads;

    /** Each new thread gets a new one, so it cannot overlap with a thread that is still stopping. */
    private volatile Scheduler scheduler = new Scheduler();

    private Keeper(@Nullable ThreadFactory threads) {
        this.threads = threads;
    }

    public static Keeper onOwnThread() {
        return new Keeper(task -> OwnThreads.newThread(task, Scheduler.ROLE));
    }

    public static Keeper onThreadFrom(ThreadFactory threads) {
        return new Keeper(threads);
    }

    public static Keeper manual() {
        return new Keeper(null);
    }

    public boolean isManual() {
        return threads == null;
    }

    public int doWork() {
        return scheduler.doWork();
    }

    public String roleName() {
        return scheduler.roleName();
    }

    synchronized Timeline attach(NanoClock clock) {
        if (threads == null || !scheduler.isUnused()) {
            return scheduler.attach(clock);
        }
        Scheduler fresh = new Scheduler();
        Timeline timeline = fresh.attach(clock);
        Thread thread = threads.newThread(() -> drive(fresh));
        fresh.thread = OwnThreads.track(Objects.requireNonNull(thread, "The housekeeper's factory made no thread"));
        thread.start();
        scheduler = fresh;
        return timeline;
    }

    synchronized void detach(Timeline timeline) {
        timeline.scheduler.detach(timeline);
    }

    private static void drive(Scheduler scheduler) {
        while (!scheduler.isUnused()) {
            if (scheduler.doWork() == 0) {
                // A stray interrupt would turn every park into a spin.
                Thread.interrupted();
                LockSupport.parkNanos(scheduler, scheduler.nanosUntilDue());
            }
        }
    }
}
