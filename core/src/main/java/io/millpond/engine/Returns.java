package io.millpond.engine;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Ends loans, and decides where a returned entry goes.
 *
 * <p>A loan's {@code owner} is the one thread that may end it by a store, or null if none may. The boolean results are
 * exact only for loans without an owner.
 */
public final class Returns {
    private static MethodHandle releaseSlowly = OutOfLine.method(
            MethodHandles.lookup(), "releaseSlowly", boolean.class, Entry.class, long.class, boolean.class);

    private final Engine engine;

    private final boolean plain;

    Returns(Engine engine) {
        this.engine = engine;

        plain = engine.settings.hasPlainReturns();
    }

    /** Gives a loan back. The first branch is the whole fast path. */
    public static void release(Entry entry, long stamp, @Nullable Thread owner) {
        Thread thread = Thread.currentThread();
        if (thread == owner && entry.tryReturnByStore(stamp)) {
            Affinity.remember(thread, entry);
            if (!entry.isUndisturbed(stamp)) {
                entry.engine.returns.settle(entry);
            }
        } else {
            entry.engine.returns.releaseByCas(entry, stamp, isStranger(owner));
        }
    }

    /** Ends a loan and has its resource destroyed. Returns whether this call ended it. */
    public static boolean invalidate(Entry entry, long stamp, @Nullable Thread owner) {
        if (!entry.takeBack(stamp, isStranger(owner))) {
            return false;
        }
        entry.engine.returns.timeHold(entry);
        entry.engine.destroyer.retire(entry, Reason.INVALIDATED);
        return true;
    }

    /** Ends a loan whose work failed: the resource is destroyed unless the user's rule keeps it. */
    public static void releaseAfter(Throwable failure, Entry entry, long stamp, @Nullable Thread owner) {
        if (entry.engine.returns.isKeptAfter(failure)) {
            release(entry, stamp, owner);
        } else {
            invalidate(entry, stamp, owner);
        }
    }

    boolean releaseByCas(Entry entry, long stamp, boolean byStranger) {
        if (plain && entry.tryReturnQuietly(stamp, byStranger)) {
            Affinity.remember(Thread.currentThread(), entry);
            return true;
        }
        try {
            return (boolean) releaseSlowly.invokeExact(this, entry, stamp, byStranger);
        } catch (Throwable thrown) {
            throw OutOfLine.rethrow(thrown);
        }
    }

    @SuppressWarnings("UnusedMethod") // Called out of line.
    private boolean releaseSlowly(Entry entry, long stamp, boolean byStranger) {
        Entry.Idled idled = plain && !engine.capacity.isContested() && !engine.handoff.isOwed()
                ? entry.tryReturnIdle(stamp, byStranger, !engine.handoff.isEmpty())
                : Entry.Idled.REFUSED;
        // Each hint is left first: once passed on, the entry's cache line belongs to its next holder.
        if (idled != Entry.Idled.REFUSED) {
            Affinity.remember(Thread.currentThread(), entry);
            if (idled == Entry.Idled.NEEDS_NODE) {
                engine.stock.enqueue(entry);
            }
            engine.handoff.nudge();
            return true;
        }
        if (!entry.takeBack(stamp, byStranger)) {
            return false;
        }
        Affinity.remember(Thread.currentThread(), entry);
        timeHold(entry);
        if (comesClean(entry)) {
            circulate(entry);
        }
        return true;
    }

    /** Puts back an entry that a store freed without anyone noticing. Anyone may call it at any time. */
    void settle(Entry entry) {
        if (entry.tryHoldStray()) {
            circulate(entry);
        }
    }

    /** Passes on a held entry that is fit to lend. */
    void circulate(Entry entry) {
        if (engine.capacity.retireIfUnwanted(entry)) {
            return;
        }
        if (engine.settings.checks().onEveryLoan()) {
            restUnchecked(entry);
        } else if (!engine.handoff.isOwed() || !engine.handoff.give(entry)) {
            engine.stock.put(entry);
            engine.handoff.nudge();
        }
    }

    /** Passes on a held entry from a lane, where it may have sat unused for any length of time. */
    void circulateUnseated(Entry entry) {
        Settings.Checks checks = engine.settings.checks();
        if (checks.afterIdle() == Time.NEVER && !engine.checker.isDueForKeepalive(entry, engine.now())) {
            circulate(entry);
        } else if (!engine.capacity.retireIfUnwanted(entry)) {
            restUnchecked(entry);
        }
    }

    /** Rests a held entry that must be checked before a waiter may have it. */
    void restUnchecked(Entry entry) {
        engine.stock.rest(entry, true);
        if (!engine.handoff.isEmpty()) {
            engine.upkeep.request();
        }
    }

    /** Runs the hooks for a returned entry, which the caller holds, and retires it if one fails. */
    private boolean comesClean(Entry entry) {
        if (!resets(Objects.requireNonNull(entry.resource))) {
            engine.destroyer.retire(entry, Reason.FAILED_RESET);
            return false;
        }
        return !engine.settings.checks().onRelease() || passesCheck(entry);
    }

    boolean resets(Object resource) {
        try {
            engine.hooks.reset(resource);
            return true;
        } catch (Throwable failure) {
            report(Hook.RESET, failure);
            return false;
        }
    }

    /** Checks a held entry on this thread, and retires it if it fails. */
    boolean passesCheck(Entry entry) {
        try {
            if (engine.hooks.validate(Objects.requireNonNull(entry.resource))) {
                engine.checker.notePass(entry);
                return true;
            }
        } catch (Throwable failure) {
            report(Hook.VALIDATE, failure);
        }
        engine.destroyer.retire(entry, Reason.FAILED_CHECK);
        return false;
    }

    private boolean isKeptAfter(Throwable cause) {
        try {
            return engine.hooks.keepOn(cause);
        } catch (Throwable failure) {
            report(Hook.KEEP_ON, failure);
            return false;
        }
    }

    private void report(Hook hook, Throwable failure) {
        if (failure instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
        engine.notices.failed(hook, failure);
    }

    private void timeHold(Entry entry) {
        if (engine.settings.tracking().holdTiming()) {
            engine.tally.holds.record(engine.now() - entry.lentAt);
        }
    }

    private static boolean isStranger(@Nullable Thread owner) {
        return owner != null && owner != Thread.currentThread();
    }
}
