package io.millpond.engine;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Decides whether callers are turned away, and words the reason. */
final class Refusals {
    private final Engine engine;

    Refusals(Engine engine) {
        this.engine = engine;
    }

    /** Why no one may wait just now, or null. */
    @Nullable
    Refusal standing() {
        if (engine.gate.isClosed()) {
            return Refusal.CLOSED;
        }
        boolean hopeless = engine.settings.waiting().failFast()
                && engine.creator.isFailing()
                && engine.capacity.live() == 0
                && !engine.gate.isSuspended();
        return hopeless ? Refusal.UNAVAILABLE : null;
    }

    /** Counts the refusal, and returns the exception for it. */
    RuntimeException exception(Refusal refusal, long waitedNanos) {
        if (refusal == Refusal.TIMEOUT) {
            engine.tally.add(Stat.TIMEOUTS);
            engine.notices.timedOut(waitedNanos);
        } else if (refusal != Refusal.CLOSED) {
            engine.tally.add(Stat.REFUSALS);
        }
        String problem = switch (refusal) {
            case TIMEOUT -> "had no resource free after " + millis(waitedNanos) + " ms" + counts();
            case OVERLOADED -> "has reached its limit of waiters" + counts();
            case UNAVAILABLE -> "cannot create a resource" + counts();
            case CLOSED, WITHDRAWN -> "is closed";
        };
        return explain(refusal, problem);
    }

    RuntimeException explain(Refusal refusal, String problem) {
        Throwable cause = refusal == Refusal.CLOSED ? null : engine.creator.failure();
        return engine.observer.exception(refusal, "Pool " + engine.name + " " + problem, cause);
    }

    /** Takes no census, whose cost would grow with the pool. When a caller is refused, only unchecked ones are idle. */
    private String counts() {
        int total = engine.capacity.live();
        int idle = Math.min(total, engine.checker.backlog());
        String use = engine.gate.isSuspended() ? "suspended" : "active=" + (total - idle) + ", idle=" + idle;
        return " (total=" + total + ", max=" + engine.capacity.max() + ", " + use
                + ", waiting=" + engine.handoff.waiting()
                + ", creating=" + engine.calls.running(Hook.CREATE)
                + ", checking=" + engine.calls.running(Hook.VALIDATE)
                + ", destroying=" + engine.destroyer.pending()
                + engine.capacity.describeShare() + ")";
    }

    private static String millis(long nanos) {
        return BigDecimal.valueOf(nanos, 6)
                .setScale(nanos < 10 * Time.MILLISECOND ? 3 : 0, RoundingMode.DOWN)
                .stripTrailingZeros()
                .toPlainString();
    }
}
