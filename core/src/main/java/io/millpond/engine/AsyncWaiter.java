package io.millpond.engine;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A future that waits in line. A worker completes it, and gives the loan back if the future was completed first. */
final class AsyncWaiter<L> extends Waiter implements Runnable {
    private final CompletableFuture<L> future = new CompletableFuture<>();
    private final Thread requester = Thread.currentThread();
    private final Function<Entry, L> wrap;
    private final @Nullable Executor executor;
    private final @Nullable Throwable origin;

    private AsyncWaiter(Engine engine, long now, long timeout, @Nullable Executor executor, Function<Entry, L> wrap) {
        super(engine, now, Time.after(now, timeout));
        this.executor = executor;
        this.wrap = wrap;
        origin = engine.lender.traceIfWanted();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The stage that watches for cancellation cannot fail.
    static <L> CompletableFuture<L> start(
            Engine engine, long timeout, @Nullable Executor executor, Function<Entry, L> wrap) {
        AsyncWaiter<L> waiter = new AsyncWaiter<>(engine, engine.now(), timeout, executor, wrap);
        Refusal refusal = engine.handoff.admit(waiter, true);
        if (refusal != null) {
            return CompletableFuture.failedFuture(engine.refusals.exception(refusal, 0));
        }
        if (waiter.isWaiting()) {
            // Unlike whenComplete, handle wraps no failure in a second exception.
            waiter.future.handle(
                    (loan, failure) -> waiter.isWaiting() && engine.handoff.resolve(waiter, Refusal.WITHDRAWN));
            if (engine.canSupply()) {
                engine.upkeep.request();
            }
        }
        return waiter.future;
    }

    @Override
    void signal() {
        boolean hasNews = granted() != null || !future.isDone();
        if (hasNews && !engine.deliveries.post(this)) {
            engine.upkeep.keepTicking();
        }
    }

    @Override
    public void run() {
        Entry entry;
        try {
            entry = conclude();
        } catch (RuntimeException refused) {
            fail(refused);
            return;
        }
        if (future.isDone()) {
            engine.returns.circulate(entry);
            return;
        }
        entry.lend();
        deliver(engine.lender.begin(entry, requester, origin));
    }

    private void deliver(Entry entry) {
        long stamp = entry.stamp();
        L loan = wrap.apply(entry);
        try {
            onExecutor(() -> {
                if (!future.complete(loan)) {
                    engine.returns.releaseByCas(entry, stamp, false);
                }
            });
        } catch (Throwable rejection) {
            engine.returns.releaseByCas(entry, stamp, false);
            future.completeExceptionally(rejection);
        }
    }

    private void fail(RuntimeException refused) {
        try {
            onExecutor(() -> future.completeExceptionally(refused));
        } catch (Throwable rejection) {
            refused.addSuppressed(rejection);
            future.completeExceptionally(refused);
        }
    }

    private void onExecutor(Runnable completion) {
        if (executor == null) {
            completion.run();
        } else {
            executor.execute(completion);
        }
    }
}
