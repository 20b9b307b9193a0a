package io.millpond.engine;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Makes one resource. An asynchronous create holds no worker while it waits. */
final class Create extends Call {
    final int epoch;

    /** It began while creation was failing. */
    final boolean isRetry;

    /** The hook's return and its stage's end, in either order. The later one ends the call. */
    private final AtomicInteger stepsLeft = new AtomicInteger(2);

    private @Nullable Object resource;
    private @Nullable Throwable failure;

    Create(Engine engine, long now, boolean isRetry) {
        super(engine, Hook.CREATE, now);
        this.isRetry = isRetry;
        epoch = engine.epoch();
    }

    @Override
    boolean perform() {
        if (writtenOff || engine.gate.isClosed()) {
            return true;
        }
        try {
            Objects.requireNonNull(engine.hooks.create(), "The create hook returned null")
                    .whenComplete(this::receive);
        } catch (Throwable thrown) {
            failure = thrown;
            return true;
        }
        return stepsLeft.decrementAndGet() == 0;
    }

    private void receive(@Nullable Object made, @Nullable Throwable thrown) {
        resource = made;
        if (thrown != null) {
            failure = thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        } else if (made == null) {
            failure = new NullPointerException("The create hook returned null");
        }
        if (stepsLeft.decrementAndGet() == 0) {
            // This may be an event loop, so the rest is left to others.
            engine.calls.ended(this);
            engine.upkeep.request();
        }
    }

    @Override
    boolean acceptRejection(Throwable rejection) {
        failure = rejection;
        leave();
        engine.calls.ended(this);
        engine.upkeep.markDirty();
        return true;
    }

    @Override
    void conclude(long now) {
        if (resource != null) {
            engine.creator.succeeded(this, resource, now);
        } else {
            engine.creator.failed(this, failure, now);
        }
    }

    @Override
    void writeOff(long now) {
        Duration limit = Duration.ofNanos(engine.settings.creation().callTimeout());
        engine.creator.failed(this, new TimeoutException("The create hook outlived callTimeout, " + limit), now);
    }

    @Override
    void concludeLate(long now) {
        if (resource != null) {
            engine.creator.count(this, now);
            engine.destroyer.destroyUnowned(resource, now);
        }
    }
}
