package io.millpond;

import org.jspecify.annotations.Nullable;

/** The caller would have had to wait, and the limit on waiters was reached. */
public final class PoolOverloadedException extends PoolException {
    private static final long serialVersionUID = 1L;

    /** Makes an exception with no cause. */
    public PoolOverloadedException(String message) {
        super(message);
    }

    /** Makes an exception with a cause, which may be null. */
    public PoolOverloadedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
