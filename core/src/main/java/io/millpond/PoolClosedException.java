package io.millpond;

import org.jspecify.annotations.Nullable;

/** The pool, lane or registry is closed. */
public final class PoolClosedException extends PoolException {
    private static final long serialVersionUID = 1L;

    /** Makes an exception with no cause. */
    public PoolClosedException(String message) {
        super(message);
    }

    /** Makes an exception with a cause, which may be null. */
    public PoolClosedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
