package io.millpond;

import static java.util.Objects.requireNonNull;

import io.millpond.engine.Engine;
import io.millpond.engine.Entry;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Loans as futures, for plain and keyed pools. */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks here pass every outcome on, and cannot fail.
final class AsyncLoans {
    private AsyncLoans() {}

    static <T> CompletableFuture<Lease<T>> acquire(Engine engine, long timeout, @Nullable Executor executor) {
        Entry entry = engine.lender.tryAtOnce(timeout);
        return entry != null
                ? CompletableFuture.completedFuture(Lease.of(entry))
                : engine.await(timeout, executor, granted -> new Lease<>(granted, null));
    }

    static <T, R extends @Nullable Object> CompletableFuture<R> use(
            CompletableFuture<Lease<T>> loan, Function<? super T, ? extends CompletionStage<R>> work) {
        CompletableFuture<R> result = new CompletableFuture<>();
        cancelWith(result, loan);
        loan.whenComplete((lease, refusal) -> {
            if (refusal != null) {
                result.completeExceptionally(refusal);
            } else if (result.isDone()) {
                lease.close();
            } else {
                start(lease, work, result);
            }
        });
        return result;
    }

    /** Gives up a wait once no one wants what comes of it. */
    static void cancelWith(CompletableFuture<?> result, CompletableFuture<?> wait) {
        if (!wait.isDone()) {
            result.handle((value, failure) -> wait.isDone() || wait.cancel(false));
        }
    }

    private static <T, R extends @Nullable Object> void start(
            Lease<T> lease, Function<? super T, ? extends CompletionStage<R>> work, CompletableFuture<R> result) {
        try {
            CompletionStage<R> stage = requireNonNull(work.apply(lease.get()), "The work returned no stage");
            stage.whenComplete((value, failure) -> {
                if (failure == null) {
                    lease.close();
                    result.complete(value);
                } else {
                    fail(lease, failure, result);
                }
            });
        } catch (Throwable failure) {
            fail(lease, failure, result);
        }
    }

    private static void fail(Lease<?> lease, Throwable thrown, CompletableFuture<?> result) {
        Throwable failure =
                thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        lease.closeAfter(failure);
        result.completeExceptionally(failure);
    }
}
