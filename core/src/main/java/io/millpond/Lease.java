package io.millpond;

import io.millpond.engine.Entry;
import io.millpond.engine.Returns;
import org.jspecify.annotations.Nullable;

/**
 * One loan of a resource.
 *
 * <p>The first {@link #close} or {@link #invalidate}, from any thread, ends the loan; later ones do nothing. Whatever
 * that thread wrote before is visible to the resource's next holder.
 *
 * @param <T> the type of resource
 */
public final class Lease<T> implements AutoCloseable {
    // Immutable, and never passed to the engine, so that escape analysis can remove it.
    private final Entry entry;
    private final long stamp;
    private final @Nullable Thread owner;

    Lease(Entry entry, @Nullable Thread owner) {
        this.entry = entry;
        this.owner = owner;

        stamp = entry.stamp();
    }

    /** Wraps a loan that this thread has just begun. A {@code new} around the acquire itself can defeat escape analysis. */
    static <T> Lease<T> of(Entry entry) {
        return new Lease<>(entry, Thread.currentThread());
    }

    /**
     * Returns the resource, which must not be used after the loan ends.
     *
     * @throws IllegalStateException if the loan has ended
     */
    public T get() {
        return onLoan(entry.resourceOf(stamp));
    }

    /** Returns whether the loan has not ended yet. */
    public boolean isLive() {
        return entry.resourceOf(stamp) != null;
    }

    /** Gives the resource back. The {@code reset} hook, if any, runs on this thread; nothing else can block. */
    @Override
    public void close() {
        Returns.release(entry, stamp, owner);
    }

    /** Ends the loan and has the resource destroyed on a worker. */
    public void invalidate() {
        Returns.invalidate(entry, stamp, owner);
    }

    /** Does the work and ends the loan. */
    <R extends @Nullable Object, X extends Exception> R use(Pool.Work<? super T, R, X> work) throws X {
        R result;
        try {
            result = work.apply(get());
        } catch (Throwable failure) {
            // Not by way of closeAfter: JDK 17 inlines nothing in a handler that has never run, and this would escape.
            Returns.releaseAfter(failure, entry, stamp, owner);
            throw failure;
        }
        close();
        return result;
    }

    /** Ends the loan after its work threw. */
    void closeAfter(Throwable failure) {
        Returns.releaseAfter(failure, entry, stamp, owner);
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The engine holds only what the lifecycle made.
    static <T> T onLoan(@Nullable Object resource) {
        if (resource == null) {
            throw new IllegalStateException("This loan has ended, or was never made here");
        }
        return (T) resource;
    }
}
