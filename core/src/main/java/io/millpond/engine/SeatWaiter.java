package io.millpond.engine;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A lane's empty seat, waiting in line like any caller. Its entry is seated at once, and collected at a later poll. */
final class SeatWaiter extends Waiter {
    /** Null, then the seated entry or this waiter itself: whichever of delivery and cancellation comes first. */
    private final AtomicReference<@Nullable Object> delivery = new AtomicReference<>();

    SeatWaiter(Engine engine) {
        super(engine, engine.now(), Time.NEVER);
    }

    @Override
    void signal() {
        Entry entry = granted();
        if (entry != null) {
            entry.seat();
            if (!delivery.compareAndSet(null, entry)) {
                giveBack(entry);
            }
        }
        engine.lanes.signal();
    }

    @Nullable
    Entry delivered() {
        return delivery.get() instanceof Entry entry ? entry : null;
    }

    boolean wasRefused() {
        return !isWaiting() && granted() == null;
    }

    void cancel() {
        engine.handoff.resolve(this, Refusal.WITHDRAWN);
        if (delivery.getAndSet(this) instanceof Entry entry) {
            giveBack(entry);
        }
    }

    private void giveBack(Entry entry) {
        if (entry.tryUnseat()) {
            engine.returns.circulateUnseated(entry);
        }
    }
}
