package io.millpond.engine;

import java.util.concurrent.Executor;
import org.agrona.concurrent.IdleStrategy;
import org.agrona.concurrent.NanoClock;
import org.jspecify.annotations.Nullable;

/** An engine's settings, already checked. Times are in nanoseconds, and {@link Time#NEVER} turns one off. */
public record Settings(
        String name,
        Sizes sizes,
        Waiting waiting,
        Checks checks,
        Ageing ageing,
        Creation creation,
        Tracking tracking,
        Threads threads) {

    public record Sizes(int max, int minIdle, int initial, boolean needsAllInitial) {}

    public record Waiting(
            long timeout,
            int maxWaiters,
            long fairAfter,
            boolean failFast,
            @Nullable IdleStrategy idleStrategy) {}

    /** Without a validator, both times are never and nothing is checked on release. */
    public record Checks(long afterIdle, long keepalive, boolean onRelease, boolean resets) {
        boolean onEveryLoan() {
            return afterIdle == 0;
        }
    }

    public record Ageing(long idleTimeout, long maxLifetime) {}

    public record Creation(int maxConcurrent, long minBackoff, long maxBackoff, long callTimeout) {}

    public record Tracking(long leakThreshold, boolean leakTracing, boolean reclaimLeaks, boolean holdTiming) {}

    public record Threads(Keeper keeper, @Nullable Executor executor, NanoClock clock) {}

    /** Whether a returned resource can be lent again with nothing done in between. */
    boolean hasPlainReturns() {
        return !(checks.resets || checks.onRelease || checks.onEveryLoan() || tracking.holdTiming);
    }
}
