package io.millpond.engine;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Times out the waiters that cannot do so themselves: futures, and threads under an injected clock. The housekeeper
 * finds them by following the line when the first deadline comes, so most waits cost nothing here.
 */
final class Alarms {
    private static final int MOST_PER_STEP = 256;

    private final Engine engine;
    private final Line line;
    /** No waiter that has yet to be seen has an earlier deadline. */
    private final AtomicLong unseenDeadline = new AtomicLong(Time.NEVER);

    // The housekeeper's own.
    private final Queue<Waiter> byDeadline =
            new PriorityQueue<>(1, Comparator.comparingLong(waiter -> waiter.deadline));
    private @Nullable Waiter lastSeen;

    Alarms(Engine engine, Line line) {
        this.engine = engine;
        this.line = line;
    }

    /** Says that a waiter who needs an alarm has joined the line. */
    void expect(Waiter waiter) {
        if (waiter.deadline < unseenDeadline.get()) {
            unseenDeadline.accumulateAndGet(waiter.deadline, Math::min);
            engine.upkeep.expectBy(waiter.deadline);
        }
    }

    /** Moves on from a waiter that may have been purged, and would keep all later ones alive. */
    void catchUp() {
        unseenDeadline.set(0);
    }

    /** Returns when to be called again. */
    long ring(long now) {
        if (unseenDeadline.get() <= now) {
            unseenDeadline.set(Time.NEVER);
            if (!followLine()) {
                unseenDeadline.accumulateAndGet(now, Math::min);
            }
        }
        if (byDeadline.size() > MOST_PER_STEP + 2L * engine.handoff.waiting()) {
            byDeadline.removeIf(waiter -> !waiter.isWaiting());
        }
        for (int rung = 0; rung < MOST_PER_STEP; rung++) {
            Waiter first = byDeadline.peek();
            if (first == null || (first.deadline > now && first.isWaiting())) {
                return Math.min(unseenDeadline.get(), first == null ? Time.NEVER : first.deadline);
            }
            engine.handoff.resolve(byDeadline.remove(), Refusal.TIMEOUT);
        }
        return now;
    }

    private boolean followLine() {
        for (int seen = 0; seen < MOST_PER_STEP; seen++) {
            Waiter next = line.after(lastSeen);
            if (next == null) {
                if (line.oldest() == null) {
                    lastSeen = null;
                }
                return true;
            }
            if (next.isWaiting() && next.needsAlarm()) {
                byDeadline.add(next);
            }
            lastSeen = next;
        }
        return false;
    }
}
