package io.millpond.engine;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Times out the waiters that cannot do so themselves: futures, and threads under an injected clock. */
final class Alarms {
    private static final int MOST_PER_STEP = 256;

    private final Engine engine;
    private final Queue<Waiter> arrivals = new ConcurrentLinkedQueue<>();

    /** The housekeeper's own. */
    private final Queue<Waiter> byDeadline =
            new PriorityQueue<>(1, Comparator.comparingLong(waiter -> waiter.deadline));

    Alarms(Engine engine) {
        this.engine = engine;
    }

    void add(Waiter waiter) {
        if (waiter.deadline != Time.NEVER) {
            arrivals.add(waiter);
            engine.upkeep.expectBy(waiter.deadline);
        }
    }

    /** Returns when to be called again. */
    long ring(long now) {
        for (int moved = 0; moved < MOST_PER_STEP && !arrivals.isEmpty(); moved++) {
            Waiter waiter = arrivals.remove();
            if (waiter.isWaiting()) {
                byDeadline.add(waiter);
            }
        }
        if (byDeadline.size() > MOST_PER_STEP + 2L * engine.handoff.waiting()) {
            byDeadline.removeIf(waiter -> !waiter.isWaiting());
        }
        for (int rung = 0; rung < MOST_PER_STEP; rung++) {
            Waiter first = byDeadline.peek();
            if (first == null || (first.deadline > now && first.isWaiting())) {
                return !arrivals.isEmpty() ? now : first == null ? Time.NEVER : first.deadline;
            }
            engine.handoff.resolve(byDeadline.remove(), Refusal.TIMEOUT);
        }
        return now;
    }
}
