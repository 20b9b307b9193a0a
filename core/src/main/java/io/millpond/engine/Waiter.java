package io.millpond.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One place in the line. Whoever sets its outcome first decides it, and must then call {@link #signal}. */
abstract class Waiter extends Line.Node {
    private static final VarHandle OUTCOME = Handles.field(MethodHandles.lookup(), "outcome", Object.class);

    final Engine engine;
    final long arrivedAt;
    final long deadline;

    /** Whether it counts against the waiter limits. Set before it joins the line. */
    boolean limited;

    /** Null while it waits; then a held {@link Entry} or a {@link Refusal}, for good. */
    private volatile @Nullable Object outcome;

    Waiter(Engine engine, long arrivedAt, long deadline) {
        this.engine = engine;
        this.arrivedAt = arrivedAt;
        this.deadline = deadline;
    }

    /** Passes the outcome on. It runs on a releasing thread, so it may not block or call the user's code. */
    abstract void signal();

    /** Whether it has a thread that can be asked to come and compete. Others get their entry handed over at once. */
    boolean competes() {
        return false;
    }

    /** Whether the housekeeper must time it out. */
    boolean needsAlarm() {
        return deadline != Time.NEVER;
    }

    /** Asks a competing waiter to look for a free entry soon. */
    void alert() {}

    final boolean decide(Object result) {
        return OUTCOME.compareAndSet(this, null, result);
    }

    final boolean isWaiting() {
        return outcome == null;
    }

    final @Nullable Entry granted() {
        return outcome instanceof Entry entry ? entry : null;
    }

    /** Records the finished wait, and returns the entry or throws the exception that the caller is due. */
    final Entry conclude() {
        long waited = engine.now() - arrivedAt;
        Refusal refusal = outcome instanceof Refusal why ? why : null;
        engine.tally.waits.record(waited);
        engine.observer.waited(engine.name, waited, refusal);
        if (outcome instanceof Entry entry) {
            return entry;
        }
        throw engine.refusals.exception(refusal == null ? Refusal.WITHDRAWN : refusal, waited);
    }

    /** Leaves the line, and puts back an entry that was granted first. Not for a waiter whose entry is in use. */
    final void abandon(Consumer<Entry> putBack) {
        if (!engine.handoff.resolve(this, Refusal.WITHDRAWN) && outcome instanceof Entry entry) {
            putBack.accept(entry);
        }
        engine.handoff.pump();
    }
}
