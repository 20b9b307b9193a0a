package io.millpond;

import static java.util.Objects.requireNonNull;

import io.millpond.engine.Hooks;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How to make, check, reset and destroy a resource. Immutable: each method returns a new lifecycle.
 *
 * <p>Hooks may throw anything, and may run for different resources at once. A failed check or reset destroys the
 * resource.
 *
 * @param <T> the type of resource
 */
public final class Lifecycle<T> {
    private final Callable<? extends CompletionStage<? extends T>> create;
    private final Action<? super T> destroy;
    private final @Nullable Check<? super T> validate;
    private final @Nullable Action<? super T> reset;
    private final Predicate<? super Throwable> keepOn;

    /**
     * Something done to a resource.
     *
     * @param <T> the type of resource
     */
    @FunctionalInterface
    public interface Action<T> {
        /** Acts on the resource. */
        void accept(T resource) throws Exception;
    }

    /**
     * A test of a resource.
     *
     * @param <T> the type of resource
     */
    @FunctionalInterface
    public interface Check<T> {
        /** Returns whether the resource is fit to lend. */
        boolean test(T resource) throws Exception;
    }

    private Lifecycle(
            Callable<? extends CompletionStage<? extends T>> create,
            Action<? super T> destroy,
            @Nullable Check<? super T> validate,
            @Nullable Action<? super T> reset,
            Predicate<? super Throwable> keepOn) {
        this.create = create;
        this.destroy = destroy;
        this.validate = validate;
        this.reset = reset;
        this.keepOn = keepOn;
    }

    /** Describes a resource that is destroyed by closing it. Each call of {@code create} must make a new one. */
    public static <T extends AutoCloseable> Lifecycle<T> of(Callable<T> create) {
        return of(create, AutoCloseable::close);
    }

    /** Describes any resource. Both hooks run on workers, and each call of {@code create} must make a new one. */
    public static <T> Lifecycle<T> of(Callable<T> create, Action<? super T> destroy) {
        requireNonNull(create, "create");
        return ofAsync(() -> CompletableFuture.completedFuture(create.call()), destroy);
    }

    /** Describes a resource that is made asynchronously, and destroyed by closing it. */
    public static <T extends AutoCloseable> Lifecycle<T> ofAsync(Callable<? extends CompletionStage<T>> create) {
        return ofAsync(create, AutoCloseable::close);
    }

    /**
     * Describes any resource that is made asynchronously. Both hooks are called on workers. No thread waits for the
     * stage, and the thread that completes it is not blocked.
     */
    public static <T> Lifecycle<T> ofAsync(Callable<? extends CompletionStage<T>> create, Action<? super T> destroy) {
        return new Lifecycle<>(
                requireNonNull(create, "create"), requireNonNull(destroy, "destroy"), null, null, failure -> false);
    }

    /** Adds the check that runs after idleness and for keepalive. */
    public Lifecycle<T> validate(Check<? super T> check) {
        return new Lifecycle<>(create, destroy, requireNonNull(check, "check"), reset, keepOn);
    }

    /** Adds a clean-up that runs once for each returned loan, on the returning thread, before the next loan. */
    public Lifecycle<T> reset(Action<? super T> action) {
        return new Lifecycle<>(create, destroy, validate, requireNonNull(action, "action"), keepOn);
    }

    /** Says which failures of a function given to {@code use} leave the resource fit to lend. By default none does. */
    public Lifecycle<T> keepOn(Predicate<? super Throwable> harmless) {
        return new Lifecycle<>(create, destroy, validate, reset, requireNonNull(harmless, "harmless"));
    }

    boolean validates() {
        return validate != null;
    }

    boolean resets() {
        return reset != null;
    }

    Hooks hooks() {
        return new Hooks() {
            @Override
            public CompletionStage<?> create() throws Exception {
                return create.call();
            }

            @Override
            public boolean validate(Object resource) throws Exception {
                return validate == null || validate.test(Lease.<T>onLoan(resource));
            }

            @Override
            public void reset(Object resource) throws Exception {
                if (reset != null) {
                    reset.accept(Lease.<T>onLoan(resource));
                }
            }

            @Override
            public void destroy(Object resource) throws Exception {
                destroy.accept(Lease.<T>onLoan(resource));
            }

            @Override
            public boolean keepOn(Throwable failure) {
                return keepOn.test(failure);
            }
        };
    }
}
