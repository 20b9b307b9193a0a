package io.millpond.engine;

import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Gives entries their sense of time. It samples each entry's activity once a pass, a few entries per step, and acts on
 * those that have been idle, lent or alive for too long. Only upkeep rounds use it, and only the housekeeper's take steps.
 */
final class Sweeper {
    private static final int ENTRIES_PER_STEP = 256;
    private static final int SAMPLES_PER_LIMIT = 4;
    private static final long SLOWEST_PERIOD = Time.SECOND;

    // The least time per entry between passes, which keeps a huge pool's sweep to a small share of a core.
    private static final long SPACING = 8 * Time.MICROSECOND;
    private static final long ALERT_SPACING = Time.MICROSECOND / 2;

    private final Engine engine;
    private final Settings.Checks checks;
    private final Settings.Ageing ageing;
    private final long calmPeriod;
    private final long alertPeriod;
    private final Queue<Entry> expired = new ArrayDeque<>(0);

    /** Some entry could be lent unchecked, so passes must be close enough together to catch it going stale. */
    private volatile boolean alert;

    private int cursor;
    private long passAt;
    private long previousPassAt;
    private long benchedAt;
    private long usedAt;
    private boolean benching;
    private boolean sawFresh;
    private int activeSoFar;
    private int active;

    Sweeper(Engine engine) {
        this.engine = engine;
        checks = engine.settings.checks();
        ageing = engine.settings.ageing();
        long shortestLimit = Math.min(
                Math.min(checks.keepalive(), engine.settings.tracking().leakThreshold()),
                Math.min(ageing.idleTimeout(), ageing.maxLifetime() / 16));
        calmPeriod = periodFor(shortestLimit);
        alertPeriod = checks.onEveryLoan() ? calmPeriod : periodFor(Math.min(shortestLimit, checks.afterIdle()));
        passAt = engine.now();
        benchedAt = passAt;
        usedAt = passAt;
    }

    private static long periodFor(long limit) {
        return Math.max(Time.MILLISECOND, Math.min(SLOWEST_PERIOD, limit / SAMPLES_PER_LIMIT));
    }

    /** Says that an entry is no longer stale. Lock-free. */
    void stir() {
        if (!alert && alertPeriod < calmPeriod) {
            alert = true;
            engine.upkeep.wake();
        }
    }

    /** How many resources the pool should have: those last seen in use, and the spares. */
    int target() {
        return Math.min(engine.capacity.max(), active + engine.capacity.minIdle());
    }

    /** Does a bounded piece of work, and returns when to be called again. */
    long step(long now) {
        if (cursor == 0) {
            if (now < nextPassAt()) {
                return nextPassAt();
            }
            beginPass(now);
        }
        int last = Math.min(engine.slots.highest(), cursor + ENTRIES_PER_STEP);
        while (cursor < last) {
            cursor++;
            visit(engine.slots.get(cursor), now);
        }
        engine.handoff.pump();
        if (cursor < engine.slots.highest()) {
            return now;
        }
        endPass(now);
        return nextPassAt();
    }

    /** Retires idle entries past their lifetime a few at a time, so that replacements keep up. */
    long retireExpired(long now) {
        int pace = Math.max(1, engine.capacity.live() / 8);
        for (int seen = 0; seen < ENTRIES_PER_STEP; seen++) {
            if (expired.isEmpty() || engine.destroyer.pending() + engine.calls.prompt(Hook.CREATE, now) >= pace) {
                return Time.NEVER;
            }
            engine.doom(expired.remove(), Reason.EXPIRED);
        }
        return now;
    }

    /** Passes fall on multiples of the period, so that many pools share one wake-up. */
    private long nextPassAt() {
        long period = period(alert);
        return (passAt / period + 1) * period;
    }

    private long period(boolean isAlert) {
        long entries = engine.slots.highest();
        return isAlert ? Math.max(alertPeriod, entries * ALERT_SPACING) : Math.max(calmPeriod, entries * SPACING);
    }

    private void beginPass(long now) {
        previousPassAt = passAt;
        passAt = now;
        alert = false;
        sawFresh = false;
        activeSoFar = 0;
        benching = engine.capacity.live() > target() && now - benchedAt >= ageing.idleTimeout() / SAMPLES_PER_LIMIT;
        if (benching) {
            benchedAt = now;
        }
    }

    private void endPass(long now) {
        cursor = 0;
        active = activeSoFar;
        if (sawFresh && alertPeriod < calmPeriod) {
            alert = true;
        }
        if (active > 0 || !engine.handoff.isEmpty()) {
            usedAt = now;
        } else if (engine.capacity.isShared() && now - usedAt >= ageing.idleTimeout()) {
            engine.shutdown.seal(Reason.IDLE);
        }
    }

    private void visit(Entry entry, long now) {
        if (entry.isDead()) {
            return;
        }
        long activity = entry.activity();
        if (activity != entry.seenActivity) {
            noteUse(entry, activity, now);
        }
        if (entry.isAvailable() && !Entry.isOnLoan(activity)) {
            visitIdle(entry, activity, now);
        } else {
            visitBusy(entry, activity, now);
        }
    }

    private void noteUse(Entry entry, long activity, long now) {
        // A loan's age must never be overstated, however long this step was held up.
        entry.seenSince = Entry.isOnLoan(activity) ? engine.now() : now;
        entry.seenActivity = activity;
        entry.aliveAt = Math.max(entry.aliveAt, previousPassAt);
        entry.leakReported = false;
        usedAt = now;
    }

    private void visitBusy(Entry entry, long activity, long now) {
        sawFresh = true;
        if (!entry.checking) {
            activeSoFar++;
        }
        if (Entry.isOnLoan(activity)) {
            entry.aliveAt = now;
            reportIfLeaked(entry, activity, now);
        } else if (entry.isSeated() && engine.checker.isDueForKeepalive(entry, now)) {
            entry.markSeatStale();
            engine.lanes.signal();
        }
        if (now >= entry.expiresAt && !entry.isDoomed()) {
            engine.doom(entry, Reason.EXPIRED);
        }
    }

    private void visitIdle(Entry entry, long activity, long now) {
        engine.returns.settle(entry);
        boolean unneeded = now - entry.seenSince >= ageing.idleTimeout() && engine.capacity.live() > target();
        if (unneeded && entry.tryHoldUnused(activity)) {
            engine.destroyer.retire(entry, Reason.IDLE);
        } else if (now >= entry.expiresAt) {
            entry.expiresAt = Time.NEVER;
            expired.add(entry);
        } else if (engine.checker.isDueForKeepalive(entry, now)) {
            engine.checker.scheduleKeepalive(entry);
        }
        restIfDue(entry, activity, now);
    }

    private void restIfDue(Entry entry, long activity, long now) {
        // Stale now if it could be by the next pass.
        boolean stale = checks.afterIdle() != Time.NEVER && now + period(true) - entry.aliveAt >= checks.afterIdle();
        boolean due = stale ? !entry.isStale() : benching && !entry.isResting();
        if (due && entry.tryRestUnused(activity, stale)) {
            engine.stock.reserve.refile(entry);
        }
        sawFresh |= !entry.isStale();
        if (entry.isResting() && entry.isQueued()) {
            engine.stock.tidy(entry.shard);
        }
    }

    private void reportIfLeaked(Entry entry, long activity, long now) {
        Settings.Tracking tracking = engine.settings.tracking();
        if (entry.leakReported || now - entry.seenSince < tracking.leakThreshold() || engine.notices.isSwamped()) {
            return;
        }
        entry.leakReported = true;
        Holding holding = Holding.of(entry, activity, now);
        boolean reclaimed = tracking.reclaimLeaks() && entry.tryReclaim(activity);
        engine.tally.add(Stat.LEAKS);
        engine.notices.leaked(holding, reclaimed);
        if (reclaimed) {
            engine.destroyer.retire(entry, Reason.LEAKED);
        }
    }
}
