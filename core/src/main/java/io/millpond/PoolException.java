package io.millpond;

import org.jspecify.annotations.Nullable;

/** A pool could not lend a resource. The message names the pool and the reason. */
public class PoolException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Makes an exception with no cause. */
    public PoolException(String message) {
        super(message);
    }

    /** Makes an exception with a cause, which may be null. */
    public PoolException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
