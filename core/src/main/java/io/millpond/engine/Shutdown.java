package io.millpond.engine;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Takes a pool from open, through closed, to the moment when its last resource is gone. */
public final class Shutdown {
    /** How long closing waits for work that it did not ask for: creates, completions, notices and entries in transit. */
    private static final long COURTESY = Time.SECOND;

    private final Engine engine;
    private final CompletableFuture<Void> terminated = new CompletableFuture<>();
    private final AtomicBoolean finishing = new AtomicBoolean();

    private volatile boolean drained;
    private volatile boolean reclaiming;

    // When the latest request to close came, by the pool's clock and in real time. Either one ends a wait.
    private volatile long askedAt;
    private volatile long askedAtNanoTime;

    Shutdown(Engine engine) {
        this.engine = engine;
    }

    /** Closes the pool without waiting. */
    public void begin() {
        seal(Reason.CLOSED);
        engine.upkeep.runOnce();
    }

    /** Returns a future for when every resource is gone. */
    public CompletableFuture<Void> whenDone() {
        return terminated.copy();
    }

    /** Waits for loans to come back, until this long after {@link #begin}. */
    public void awaitLoans(long grace) {
        if (!(Job.current(engine) instanceof Call)) {
            engine.upkeep.runUntil(() -> engine.capacity.live() == 0, after(grace));
        }
    }

    /** Ends every loan, in lanes too, and has its resource destroyed. */
    public void reclaimLoans() {
        reclaiming = true;
        restartWait();
        reclaimAll();
    }

    /** Waits for the resources that are not on loan to be destroyed, within the call timeout. */
    public void awaitIdle() {
        Job job = Job.current(engine);
        if (!(job instanceof Call)) {
            BooleanSupplier courtesyOver = job == null ? after(COURTESY) : () -> true;
            engine.upkeep.runUntil(
                    () -> isSettled(courtesyOver.getAsBoolean()),
                    after(engine.settings.creation().callTimeout()));
        }
        if (engine.settings.threads().keeper().isManual()) {
            engine.upkeep.leaveUnattended();
        }
        if (drained) {
            finish();
            awaitThreads();
        }
    }

    void seal(Reason reason) {
        restartWait();
        engine.gate.close();
        engine.handoff.refuseAllIfStanding();
        engine.doomAll(reason);
    }

    boolean isDrained() {
        return drained;
    }

    /** Notices, in an upkeep round, that the last resource has gone. */
    void review() {
        if (!drained && engine.gate.isClosed() && engine.capacity.isEmpty() && engine.deliveries.isEmpty()) {
            drained = true;
            engine.workers.afterRound(new Job(engine) {
                @Override
                void work() {
                    finish();
                }
            });
        }
    }

    private boolean isSettled(boolean courtesyOver) {
        if (reclaiming && engine.capacity.live() > 0) {
            reclaimAll();
        }
        boolean tidy = courtesyOver
                || (engine.calls.running(Hook.CREATE) == 0
                        && engine.deliveries.isEmpty()
                        && (drained || areOnlyLoansLeft())
                        && engine.notices.isDelivered());
        return tidy && engine.calls.running(Hook.VALIDATE) == 0 && engine.destroyer.pending() == 0;
    }

    private boolean areOnlyLoansLeft() {
        int live = engine.capacity.live();
        int lent = 0;
        for (int slot = live == 0 ? 0 : engine.slots.highest(); slot > 0; slot--) {
            Entry entry = engine.slots.get(slot);
            if (entry.isSeated() || Entry.isOnLoan(entry.activity())) {
                lent++;
            }
        }
        return live > 0 && lent == live;
    }

    private void reclaimAll() {
        for (int slot = engine.slots.highest(); slot > 0; slot--) {
            Entry entry = engine.slots.get(slot);
            if (entry.tryUnseat() || entry.takeBack(entry.stamp(), true)) {
                engine.destroyer.retire(entry, Reason.CLOSED);
            }
        }
    }

    /** Both a worker and the closing thread may get here; neither returns before the pool has let go of everything. */
    private void finish() {
        if (finishing.compareAndSet(false, true)) {
            try {
                engine.upkeep.leaveUnattended();
                engine.observer.terminated(engine);
            } finally {
                engine.settings.threads().keeper().detach(engine.timeline);
                OwnThreads.poolEnded();
                terminated.complete(null);
            }
        } else if (Job.current(engine) == null) {
            engine.upkeep.runUntil(terminated::isDone, () -> false);
        }
    }

    private void awaitThreads() {
        try {
            if (engine.tally.get(Stat.HUNG) == 0) {
                OwnThreads.awaitEndIfUnused();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void restartWait() {
        askedAt = engine.now();
        askedAtNanoTime = System.nanoTime();
    }

    private BooleanSupplier after(long span) {
        long since = askedAt;
        long sinceNanoTime = askedAtNanoTime;
        return () -> engine.now() - since >= span || System.nanoTime() - sinceNanoTime >= span;
    }
}
