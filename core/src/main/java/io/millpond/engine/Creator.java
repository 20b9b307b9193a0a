package io.millpond.engine;

import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Decides when to make resources. Apart from the volatile fields, only upkeep rounds touch it. */
final class Creator {
    /** How long a miss by a caller that did not wait keeps asking other keys for room. */
    private static final long WANT_LASTS = Time.SECOND;

    /** A start gives up after this many failures, rather than try every one of a large initial size. */
    private static final int MOST_INITIAL_FAILURES = 16;

    private final Engine engine;
    private final Backoff backoff;

    /** For a back end that accepts connections but fails their first check. */
    private final Backoff unfitBackoff;

    /** The latest failure, until a create succeeds. */
    private volatile @Nullable Throwable failure;

    /** Set from when a new resource fails its first check until one passes. */
    private volatile @Nullable Throwable unfit;

    /** A caller missed and did not wait. */
    private volatile boolean wanted;

    private volatile long dispatchedAt;
    private volatile boolean starting;
    private long wantedSince = Time.NEVER;
    private int initialLeft;
    private int initialFailuresAllowed;
    private volatile @Nullable Throwable initialFailure;
    private boolean keepsSpares;

    Creator(Engine engine) {
        this.engine = engine;
        backoff = new Backoff(engine.settings.creation());
        unfitBackoff = new Backoff(engine.settings.creation());
        Settings.Sizes sizes = engine.settings.sizes();
        initialLeft = sizes.initial();
        initialFailuresAllowed = sizes.needsAllInitial() ? 1 : MOST_INITIAL_FAILURES;
        starting = initialLeft > 0;
    }

    @Nullable
    Throwable failure() {
        Throwable latest = failure;
        return latest != null ? latest : unfit;
    }

    /** Whether the latest create itself failed. The pool then retries unprompted, so no caller is needed to find out. */
    boolean isFailing() {
        return failure != null;
    }

    boolean isStarting() {
        return starting;
    }

    /** The first failure among the initial creates. */
    @Nullable
    Throwable initialFailure() {
        return initialFailure;
    }

    /** Starts growth for a caller that will not wait for it. Lock-free. */
    void want() {
        if (!wanted && !engine.capacity.isFull() && engine.gate.isLending()) {
            wanted = true;
            engine.upkeep.request();
        }
    }

    /** Starts growth for a waiter that gave up before any round saw it. Lock-free. */
    void wantIfUnheard(long arrivedAt) {
        if (dispatchedAt <= arrivedAt) {
            want();
        }
    }

    /** Starts the creates that are due, and returns when to be called again. */
    long dispatch(long now) {
        dispatchedAt = now;
        int creating = engine.calls.running(Hook.CREATE);
        if (starting) {
            initialLeft -= start(initialLeft, now);
            boolean goesOn = engine.calls.running(Hook.CREATE) > 0 && !engine.calls.areAllOverdue();
            keepsSpares = !goesOn && !hasStartFailed();
            starting = goesOn;
            return keepsSpares ? now : Time.NEVER;
        }
        if (engine.capacity.isFull()) {
            forgetWant();
            recover();
        }
        boolean areUnfit = unfit != null;
        long retryAt = Math.max(backoff.retryAt(), areUnfit ? unfitBackoff.retryAt() : 0);
        boolean paused = now < retryAt;
        if (paused || !engine.gate.isLending() || hasStartFailed()) {
            engine.capacity.seekRoom(false, now);
            return paused ? retryAt : Time.NEVER;
        }
        int prompt = engine.calls.prompt(Hook.CREATE, now);
        int urgent = Math.max(engine.checker.uncoveredWaiters(now), isWanted(now) ? 1 : 0) - prompt;
        keepsSpares |= urgent > 0;
        int spare = keepsSpares ? engine.sweeper.target() - engine.capacity.live() - creating : 0;
        // While creation fails there is one attempt at a time, wanted or not, so that recovery is noticed.
        int due = failure == null ? Math.max(urgent, spare) : 1 - prompt;
        int started = start(areUnfit ? Math.min(due, 1 - prompt) : due, now);
        return engine.capacity.seekRoom(urgent > 0 && creating + started == 0 && engine.capacity.hasRoom(), now);
    }

    /** Whether the initial creates left too few resources for the pool to open. */
    boolean hasStartFailed() {
        return initialFailure != null
                && (engine.settings.sizes().needsAllInitial() || engine.tally.get(Stat.CREATED) == 0);
    }

    private int start(int count, long now) {
        int creating = engine.calls.running(Hook.CREATE);
        int allowed = Math.min(count, engine.settings.creation().maxConcurrent() - creating);
        int started = 0;
        while (started < allowed && !engine.gate.isClosed() && engine.capacity.tryOccupy(creating + started)) {
            engine.calls.start(new Create(engine, now, failure != null));
            started++;
        }
        return started;
    }

    void succeeded(Create call, Object resource, long now) {
        Entry entry = engine.slots.add(resource, call.epoch, now, drawExpiry(call.startedAt));
        engine.capacity.born(entry, wanted, now);
        count(call, now);
        recover();
        // Read after the entry is in the table: either a refresh or shutdown sees the entry, or this sees them.
        if (engine.gate.isClosed()) {
            engine.destroyer.retire(entry, Reason.CLOSED);
        } else if (call.epoch != engine.epoch()) {
            engine.destroyer.retire(entry, Reason.REFRESHED);
        } else {
            engine.returns.circulate(entry);
            engine.sweeper.stir();
            forgetWant();
        }
    }

    /** Says that a resource passed the check before its first loan. Lock-free. */
    void firstCheckPassed() {
        unfit = null;
    }

    void firstCheckFailed(@Nullable Throwable cause, long now) {
        if (unfit == null) {
            unfitBackoff.reset();
        }
        unfit = new IllegalStateException("A new resource failed its first check", cause);
        if (now >= unfitBackoff.retryAt()) {
            unfitBackoff.lengthen(now);
        }
    }

    void count(Create call, long now) {
        engine.tally.add(Stat.CREATED);
        engine.notices.created(now - call.startedAt);
    }

    /** A null cause means that the call was skipped. */
    void failed(Create call, @Nullable Throwable cause, long now) {
        engine.capacity.vacate();
        if (cause == null) {
            return;
        }
        boolean isNews = failure == null;
        if (isNews || call.isRetry) {
            backoff.lengthen(now);
        }
        failure = cause;
        engine.tally.add(Stat.CREATE_FAILURES);
        engine.notices.failed(Hook.CREATE, cause);
        if (isNews) {
            engine.notices.backEndChanged(cause);
        }
        if (starting) {
            noteInitialFailure(cause);
        }
    }

    private void noteInitialFailure(Throwable cause) {
        if (initialFailure == null) {
            initialFailure = cause;
        }
        initialFailuresAllowed--;
        if (initialFailuresAllowed <= 0) {
            initialLeft = 0;
        }
    }

    private void recover() {
        if (failure != null) {
            failure = null;
            backoff.reset();
            engine.notices.backEndChanged(null);
        }
    }

    private boolean isWanted(long now) {
        if (wanted && wantedSince == Time.NEVER) {
            wantedSince = now;
        } else if (now - wantedSince >= WANT_LASTS) {
            forgetWant();
        }
        return wanted;
    }

    private void forgetWant() {
        if (wanted) {
            wanted = false;
            wantedSince = Time.NEVER;
        }
    }

    private long drawExpiry(long bornAt) {
        long lifetime = engine.settings.ageing().maxLifetime();
        return lifetime == Time.NEVER
                ? Time.NEVER
                : Time.after(bornAt, lifetime - ThreadLocalRandom.current().nextLong(lifetime / 5 + 1));
    }
}
