package io.millpond.stress.model;

import static io.millpond.stress.model.Rules.TICK;
import static io.millpond.stress.model.Rules.span;

import io.millpond.Lane;
import io.millpond.Lease;
import io.millpond.Pool;
import io.millpond.PoolClosedException;
import io.millpond.PoolException;
import io.millpond.PoolTimeoutException;
import io.millpond.Tickets;
import io.millpond.stress.model.Reference.Caller;
import io.millpond.stress.model.Reference.Loan;
import io.millpond.stress.rig.Clockwork;
import io.millpond.stress.rig.Fault;
import io.millpond.stress.rig.Handle;
import io.millpond.stress.rig.Item;
import io.millpond.stress.rig.Ledger;
import io.millpond.stress.rig.Verdict;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.agrona.concurrent.IdleStrategy;

/** Plays steps on a real pool, and tells the {@link Reference} what came of them. */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks report to the verdict.
final class PoolMachine implements Machine<Operation> {
    private static final long[] TIMEOUTS = {0, TICK, 4 * TICK, 40 * TICK};
    private static final int[] TICKS = {1, 2, 5, 12, 30, 110};
    private static final Executor ANOTHER_THREAD = ForkJoinPool.commonPool();

    private final Verdict verdict = new Verdict();
    private final Clockwork clockwork = new Clockwork();
    private final Ledger ledger = new Ledger(verdict, Integer.MAX_VALUE);
    private final List<CompletableFuture<?>> futures = new ArrayList<>();
    private final Rules rules;
    private final Reference model;
    private final Pool<Item> pool;
    private final Tickets<Item> tickets;
    private Lane<Item> lane;

    PoolMachine(long seed) {
        rules = Rules.drawn(seed);
        model = new Reference(rules, verdict, () -> TimeUnit.NANOSECONDS.toMillis(clockwork.now()));
        ledger.resets = rules.resets();
        ledger.loansMayBeCutShort = true; // The model judges that more exactly.
        pool = Pool.open(
                new ReportingHooks(model, ledger).lifecycle(),
                rules.applyTo(clockwork.settings()).idleStrategy(new PassTime()).build());
        tickets = pool.tickets();
        comeToRest();
    }

    @Override
    public void apply(Step<Operation> step) {
        if (step.operation() != Operation.PASS_TIME) {
            model.touch();
        }
        long timeout = TIMEOUTS[step.below(TIMEOUTS.length)];
        long brief = Math.min(timeout, 4 * TICK);
        switch (step.operation()) {
            case TRY_LEASE -> tryAcquire(() -> Handle.of(pool.tryAcquire()));
            case TRY_TICKET -> tryAcquire(() -> Handle.of(tickets, tickets.tryAcquire()));
            case ACQUIRE_LEASE -> acquire(brief, () -> Handle.of(pool.acquire(span(brief))));
            case ACQUIRE_TICKET -> acquire(brief, () -> Handle.of(tickets, tickets.acquire(span(brief))));
            case ACQUIRE_ASYNC -> acquireAsync(timeout, step.secondBelow(2) == 0);
            case USE -> use(brief, step.secondBelow(3));
            case USE_ASYNC -> useAsync(timeout);
            case CANCEL -> cancel(step.among(futures));
            case RELEASE -> end(step.among(model.liveLoans()), false);
            case RELEASE_ELSEWHERE -> releaseElsewhere(step.among(model.liveLoans()));
            case INVALIDATE -> end(step.among(model.liveLoans()), true);
            case END_AGAIN -> end(step.among(model.loans), step.secondBelow(2) == 0);
            case FORGE_TICKET -> forge(step.below(8) + ((long) step.secondBelow(8) << 20));
            case RESERVE -> reserve(1 + step.below(Math.min(2, model.maxSize)));
            case LANE_ACQUIRE -> acquireFromLane();
            case LANE_CLOSE -> closeLane();
            case EVICT -> evict(step.among(model.items()));
            case REFRESH -> {
                model.items().forEach(model::ban);
                pool.refresh();
            }
            case RESIZE -> {
                model.maxSize = 1 + step.below(6);
                model.minIdle = step.secondBelow(model.maxSize + 1);
                pool.resize(model.minIdle, model.maxSize);
            }
            case SUSPEND -> {
                model.suspended = true;
                pool.suspend();
            }
            case RESUME -> {
                model.suspended = false;
                pool.resume();
            }
            case PASS_TIME -> passTime(TICKS[step.below(TICKS.length)]);
            case BREAK_RESOURCE -> breakResource(step.among(model.items()));
            case BACK_END_FAILS -> model.backEndDown = true;
            case BACK_END_RECOVERS -> model.backEndDown = false;
            case CLOSE -> close(step.below(3));
        }
        comeToRest();
    }

    @Override
    public void finish() {
        close(0);
        CompletableFuture<Void> done = pool.shutdown();
        for (Loan loan : model.liveLoans()) {
            comeToRest();
            verdict.require(!done.isDone(), Fault.WRONG_COUNT, "the shutdown finished with a loan out");
            end(loan, false);
        }
        comeToRest();
        verdict.require(done.isDone() && ledger.aliveCount() == 0, Fault.LOST, "the shutdown never finished");
        verdict.throwIfFailed();
    }

    @Override
    public String toString() {
        return rules.toString().replace(Long.toString(Rules.NEVER), "never");
    }

    private void comeToRest() {
        do {
            clockwork.settle();
        } while (lane != null && (lane.poll() + lane.poll() > 0 || clockwork.step()));
        futures.removeIf(CompletableFuture::isDone);
        model.compare(pool.stats(), pool.loans().size());
        verdict.throwIfFailed();
    }

    private void passTime(int ticks) {
        for (int tick = 0; tick < ticks; tick++) {
            clockwork.skip(span(TICK));
            comeToRest();
        }
    }

    // Borrowing

    private void tryAcquire(Supplier<Handle> attempt) {
        boolean expected = model.hasFree();
        Caller caller = model.arrive(0);
        try {
            Handle handle = attempt.get();
            verdict.require(!model.closed, Fault.WRONG_REFUSAL, "tryAcquire did not throw in a closed pool");
            if (handle != null) {
                model.served(caller, handle);
            } else {
                verdict.require(!expected, Fault.LOST, "tryAcquire missed a free resource");
                model.leave(caller);
            }
        } catch (PoolClosedException refusal) {
            model.refused(caller, refusal);
        }
    }

    private void acquire(long timeout, Callable<Handle> attempt) {
        Caller caller = model.arrive(timeout);
        block(caller, () -> model.served(caller, attempt.call()));
    }

    /** The work returns, throws what {@code keepOn} keeps, or throws something else. */
    private void use(long timeout, int ending) {
        Caller caller = model.arrive(timeout);
        Exception failure = ending == 0 ? null : ending == 1 ? new IOException() : new ArithmeticException();
        block(caller, () -> {
            try {
                return pool.use(span(timeout), item -> {
                    Loan loan = model.served(caller, new Handle(() -> item, null, null, false));
                    model.ending(loan, ending == 2);
                    loan.handle = new Handle(() -> null, () -> false, () -> false, false);
                    if (failure != null) {
                        throw failure;
                    }
                    return item;
                });
            } catch (IOException | ArithmeticException thrown) {
                verdict.require(thrown == failure, Fault.CRASH, "use threw something other than its work did");
                return null;
            }
        });
    }

    private void block(Caller caller, Callable<?> call) {
        boolean needsWhatIsFree =
                caller.atLimit || rules.validateAfterIdle() == 0 || model.wouldFailFast() || caller.dueWithinBackOff;
        boolean mayBeRefused = model.backEndDown || caller.overLimit || (model.hasBroken() && needsWhatIsFree);
        boolean due = caller.mayWait ? model.couldServe() && !mayBeRefused : model.hasFree();
        try {
            call.call();
        } catch (PoolException refusal) {
            verdict.require(
                    !due || model.closed, Fault.SLEPT, "refused a caller that could have been served: " + refusal);
            model.refused(caller, refusal);
        } catch (Exception unexpected) {
            verdict.crashed(unexpected);
        }
    }

    private void acquireAsync(long timeout, boolean withExecutor) {
        Caller caller = model.arrive(timeout);
        CompletableFuture<Lease<Item>> future =
                withExecutor ? pool.acquireAsync(span(timeout), Runnable::run) : pool.acquireAsync(span(timeout));
        futures.add(future);
        future.whenComplete((lease, refusal) -> {
            if (refusal == null) {
                verdict.guard(() -> model.served(caller, Handle.of(lease)));
            } else {
                answer(caller, refusal);
            }
        });
    }

    /** The loan lasts until a later step completes the work's stage, or fails it. */
    private void useAsync(long timeout) {
        Caller caller = model.arrive(timeout);
        CompletableFuture<Void> stage = new CompletableFuture<>();
        CompletableFuture<Void> result = pool.useAsync(span(timeout), item -> {
            Handle handle = new Handle(
                    () -> stage.isDone() || item.isDestroyed() ? null : item,
                    () -> stage.complete(null),
                    () -> stage.completeExceptionally(new ArithmeticException()),
                    false);
            verdict.guard(() -> model.served(caller, handle));
            return stage;
        });
        futures.add(result);
        result.whenComplete((nothing, refusal) -> {
            if (refusal != null && !stage.isDone()) {
                answer(caller, refusal);
            }
        });
    }

    private void answer(Caller caller, Throwable refusal) {
        if (refusal instanceof CancellationException) {
            model.leave(caller);
        } else {
            verdict.guard(() -> model.refused(caller, refusal));
        }
    }

    private static void cancel(CompletableFuture<?> future) {
        if (future != null) {
            future.cancel(false);
        }
    }

    // Ending

    private void end(Loan loan, boolean destroy) {
        if (loan == null) {
            return;
        }
        boolean live = loan.isLive();
        if (live) {
            model.ending(loan, destroy);
        }
        boolean ended = loan.handle.end(destroy);
        verdict.require(ended == live || !loan.handle.tellsWinner(), Fault.WRONG_ENDING, "an ending's result");
        verdict.require(loan.handle.item() == null, Fault.WRONG_ENDING, "get works after the loan ended");
    }

    private void releaseElsewhere(Loan loan) {
        if (loan != null && !loan.inLane) {
            CompletableFuture.runAsync(() -> end(loan, false), ANOTHER_THREAD).join();
        }
    }

    private void forge(long ticket) {
        boolean ended = tickets.release(ticket) || (lane != null && lane.invalidate(ticket));
        verdict.require(!ended, Fault.WRONG_ENDING, "a made-up ticket ended a loan");
    }

    // Lanes

    private void reserve(int size) {
        if (lane != null) {
            return;
        }
        Caller caller = model.arrive(2 * TICK);
        // A lane is not held to maxWaiters, and needs more than one resource.
        caller.overLimit = false;
        boolean due = size == 1 && model.hasFree() && !model.hasBroken();
        try {
            lane = pool.reserve(size);
            model.laneSize = size;
            model.leave(caller);
        } catch (PoolException refusal) {
            verdict.require(
                    !(refusal instanceof PoolTimeoutException) || !due,
                    Fault.SLEPT,
                    "refused a lane that could have been filled");
            model.refused(caller, refusal);
        } catch (InterruptedException unexpected) {
            verdict.crashed(unexpected);
        }
    }

    private void acquireFromLane() {
        if (lane == null || model.closed) {
            return;
        }
        Handle handle = Handle.of(lane, lane.tryAcquire());
        verdict.require((handle != null) == model.laneHasFree(), Fault.LOST, "a lane's tryAcquire");
        if (handle != null) {
            model.lent(handle).inLane = true;
        }
    }

    private void closeLane() {
        if (lane != null) {
            model.laneSize = 0;
            lane.close();
            lane = null;
        }
    }

    // Managing

    private void evict(Item item) {
        if (item != null) {
            model.ban(item);
            verdict.require(pool.evict(item), Fault.WRONG_COUNT, "evict did not know " + item);
        }
    }

    private void close(int manner) {
        model.closed = true;
        model.items().forEach(model::ban);
        switch (manner) {
            case 0 -> pool.shutdown();
            case 1 -> pool.close();
            default -> {
                model.liveLoans().forEach(loan -> model.ending(loan, true));
                pool.close(Duration.ZERO);
            }
        }
    }

    private static void breakResource(Item item) {
        if (item != null) {
            item.broken = true;
        }
    }

    /** Lets the one thread wait: while it does, it runs the housekeeper, and moves the clock when that is idle. */
    private final class PassTime implements IdleStrategy {
        @Override
        public void idle() {
            if (!clockwork.step()) {
                clockwork.advance(span(TICK));
            }
        }

        @Override
        public void idle(int workCount) {
            idle();
        }

        @Override
        public void reset() {}
    }
}
