package io.millpond.engine;

import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Something that a housekeeper runs when it is due or woken. It may also be run early. */
abstract class Chore {
    final Timeline timeline;

    /** Set while the chore is on the scheduler's list of woken ones. */
    final AtomicBoolean woken = new AtomicBoolean();

    @Nullable
    Chore nextWoken;

    /** The housekeeper's own. */
    Timeline.Appointment appointment = new Timeline.Appointment(this);

    Chore(Timeline timeline) {
        this.timeline = timeline;
    }

    /** Does a bounded amount of work, and returns when it is next due. */
    abstract long run(long now);

    /** Lock-free, and allocates nothing. */
    final void wake() {
        if (!woken.get() && woken.compareAndSet(false, true)) {
            timeline.scheduler.wake(this);
        }
    }
}
