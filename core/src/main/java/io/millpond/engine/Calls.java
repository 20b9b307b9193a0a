package io.millpond.engine;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** The calls in flight, and their timeouts. Apart from the counts and {@link #ended}, only upkeep rounds use it. */
final class Calls {
    /** With this many threads stuck in hung calls, a further one is not written off, and keeps its place in the pool. */
    private static final int MOST_HUNG = 64;

    /** The same for calls of any kind. An unfinished stage holds no thread, so more of those are borne. */
    private static final int MOST_WRITTEN_OFF = 1024;

    // After these, a call goes on, but a waiter no longer counts on it.
    private static final long PATIENCE_FOR_CHECK = 100 * Time.MILLISECOND;
    private static final long PATIENCE_FOR_CREATE = Time.SECOND;

    private final Engine engine;
    private final List<Call> inFlight = new ArrayList<>();
    private final Queue<Call> ended = new ConcurrentLinkedQueue<>();
    private final AtomicIntegerArray running = new AtomicIntegerArray(Hook.values().length);

    /** Those that have not ended. One whose stage was dropped never will, and stops counting once it is collected. */
    private final Set<Call> writtenOff = Collections.newSetFromMap(new WeakHashMap<>(1));

    Calls(Engine engine) {
        this.engine = engine;
    }

    void start(Call call) {
        inFlight.add(call);
        count(call, 1);
        engine.workers.afterRound(call);
    }

    void ended(Call call) {
        ended.add(call);
    }

    /** Not counting those written off. */
    @SuppressWarnings("EnumOrdinal")
    int running(Hook hook) {
        return running.get(hook.ordinal());
    }

    /** How many calls of this kind are young enough to count on. */
    int prompt(Hook hook, long now) {
        int count = 0;
        for (int index = 0; index < inFlight.size(); index++) {
            Call call = inFlight.get(index);
            if (call.hook == hook && now < slowAt(call)) {
                count++;
            }
        }
        return count;
    }

    boolean areAllOverdue() {
        return inFlight.stream().allMatch(call -> call.overdue);
    }

    /** Deals with the calls that have ended or hung. */
    void review(long now) {
        for (Call call = ended.poll(); call != null; call = ended.poll()) {
            if (call.writtenOff) {
                writtenOff.remove(call);
                call.concludeLate(now);
            } else {
                inFlight.remove(call);
                call.conclude(now);
                count(call, -1);
            }
        }
        for (int index = inFlight.size() - 1; index >= 0; index--) {
            if (now >= hungAt(inFlight.get(index))) {
                giveUpOn(inFlight.get(index), now);
            }
        }
    }

    /** When the next call turns slow or hung. */
    long nextDeadline(long now) {
        long next = Time.NEVER;
        for (int index = 0; index < inFlight.size(); index++) {
            Call call = inFlight.get(index);
            if (slowAt(call) > now) {
                next = Math.min(next, slowAt(call));
            }
            if (!call.overdue) {
                next = Math.min(next, hungAt(call));
            }
        }
        return next;
    }

    private void giveUpOn(Call call, long now) {
        boolean isNews = !call.overdue;
        boolean writeOff = writtenOff.size() < MOST_WRITTEN_OFF
                && (!call.needsWorker() || engine.tally.get(Stat.HUNG) < MOST_HUNG);
        call.writtenOff = writeOff;
        if (isNews) {
            engine.tally.add(Stat.HUNG_CALLS);
            engine.notices.hung(call.hook);
            call.interrupt();
        }
        if (writeOff) {
            writtenOff.add(call);
            inFlight.remove(call);
            call.writeOff(now);
            count(call, -1);
        }
    }

    @SuppressWarnings("EnumOrdinal")
    private void count(Call call, int change) {
        running.addAndGet(call.hook.ordinal(), change);
    }

    private long hungAt(Call call) {
        return Time.after(call.startedAt, engine.settings.creation().callTimeout());
    }

    private static long slowAt(Call call) {
        return Time.after(call.startedAt, call.hook == Hook.VALIDATE ? PATIENCE_FOR_CHECK : PATIENCE_FOR_CREATE);
    }
}
