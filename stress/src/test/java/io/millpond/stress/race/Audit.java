package io.millpond.stress.race;

import io.millpond.PoolStats;
import io.millpond.stress.rig.Fault;
import io.millpond.stress.rig.Verdict;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Examines a pool after a race. It allows the housekeeper only a few milliseconds, so the sweeper, which would repair
 * a stray resource within a second, cannot hide one.
 */
public final class Audit {
    /** Nothing was wrong. */
    public static final String SOUND = "sound";

    /** Nothing was wrong, but a waiter stood beside a free resource until the housekeeper's next tick. */
    public static final String SOUND_AFTER_TICK = "sound after a tick";

    private static final Duration TICK = Duration.ofMillis(1);

    private final Scene scene;
    private final Verdict verdict;

    Audit(Scene scene) {
        this.scene = scene;
        verdict = scene.verdict;
    }

    String run() {
        boolean neededTick = checkBeforeHousekeeping();
        scene.clockwork.advance(TICK);
        checkWaiters();
        checkLoans();
        returnEverything();
        checkNothingLingers();
        if (!scene.closed) {
            checkCapacity();
        }
        checkShutdown();
        return neededTick ? SOUND_AFTER_TICK : SOUND;
    }

    /** Returns whether a waiter is beside a resource that it could have. */
    private boolean checkBeforeHousekeeping() {
        PoolStats stats = scene.pool.stats();
        boolean lendable = stats.idle() > 0
                && !stats.suspended()
                && !stats.closed()
                && scene.ledger.alive().stream().noneMatch(scene::isBanned)
                && scene.moves.stream().noneMatch(Move::isAgeing);
        if (lendable && stats.waiting() == 0 && !scene.start.needsChecks()) {
            boolean served = scene.newcomerServed;
            verdict.require(scene.cycle() != null, Fault.LOST, "tryAcquire missed a free resource");
            scene.newcomerServed = served;
        }
        return lendable && stats.waiting() > 0 && !scene.start.needsChecks();
    }

    private void checkWaiters() {
        PoolStats stats = scene.pool.stats();
        long pending = scene.futures.stream().filter(future -> !future.isDone()).count();
        if (scene.lane == null) {
            verdict.requireEqual(pending, stats.waiting(), Fault.WRONG_COUNT, "waiting");
        }
        boolean couldServe = !stats.suspended() && (stats.idle() > 0 || stats.total() < stats.maxSize());
        verdict.require(pending == 0 || !(couldServe || stats.closed()), Fault.SLEPT, "a future is still waiting");
        boolean earlierWaits = false;
        for (CompletableFuture<?> early : scene.earlyWaiters) {
            boolean served = early.isDone() && !early.isCompletedExceptionally();
            verdict.require(!(served && earlierWaits), Fault.OVERTOOK, "waiters were served out of order");
            earlierWaits |= !early.isDone();
        }
        verdict.require(!(earlierWaits && scene.newcomerServed), Fault.OVERTOOK, "a newcomer was served first");
    }

    private void checkLoans() {
        scene.borrowings.forEach(borrowing -> borrowing.audit(scene.ledger));
        long live = scene.borrowings.stream().filter(Borrowing::isLive).count();
        verdict.requireEqual(live, scene.pool.stats().active(), Fault.WRONG_COUNT, "active");
    }

    /** Each release may serve a waiter, whose loan then joins the queue behind it. */
    private void returnEverything() {
        scene.suspended = false;
        scene.pool.resume();
        scene.clockwork.settle();
        if (scene.lane != null) {
            scene.lane.close();
        }
        do {
            Borrowing borrowing = scene.borrowings.poll();
            if (borrowing != null && !borrowing.wasEnded()) {
                scene.end(borrowing, false);
                borrowing.audit(scene.ledger);
            }
            scene.clockwork.settle();
        } while (!scene.borrowings.isEmpty());
        verdict.require(
                scene.futures.stream().allMatch(CompletableFuture::isDone), Fault.SLEPT, "a future was never served");
    }

    private void checkNothingLingers() {
        scene.clockwork.advance(TICK);
        PoolStats stats = scene.pool.stats();
        verdict.requireEqual(0, stats.active() + stats.reserved(), Fault.LOST, "the number in use");
        verdict.requireEqual(0, stats.waiting(), Fault.WRONG_COUNT, "waiting");
        verdict.require(
                scene.ledger.alive().stream().noneMatch(scene::isBanned), Fault.LOST, "a banned resource lives on");
        verdict.requireEqual(scene.ledger.aliveCount(), stats.total(), Fault.WRONG_COUNT, "total");
        verdict.require(stats.total() <= stats.maxSize(), Fault.OVER_MAXIMUM, "the pool did not shrink");
    }

    private void checkCapacity() {
        int max = scene.pool.config().maxSize();
        for (int taken = 0; taken < max; taken++) {
            CompletableFuture<?> future = scene.await(Scene.FOREVER);
            scene.clockwork.settle();
            verdict.require(future.isDone() && !future.isCompletedExceptionally(), Fault.LOST, "a place is gone");
        }
        verdict.require(scene.tryLease() == null, Fault.OVER_MAXIMUM, "lent more than the maximum");
        returnEverything();
    }

    private void checkShutdown() {
        CompletableFuture<Void> done = scene.pool.shutdown();
        scene.clockwork.advance(TICK);
        verdict.requireEqual(0, scene.ledger.aliveCount(), Fault.LOST, "the number never destroyed");
        verdict.require(done.isDone(), Fault.LOST, "the shutdown never finished");
        PoolStats stats = scene.pool.stats();
        verdict.requireEqual(scene.ledger.created(), stats.created(), Fault.WRONG_COUNT, "created");
        verdict.requireEqual(scene.ledger.created(), stats.destroyed(), Fault.WRONG_COUNT, "destroyed");
    }
}
