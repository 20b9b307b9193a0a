package io.millpond;

import org.jspecify.annotations.Nullable;

/** No resource came free in time. If creation was failing, the latest failure is the cause. */
public final class PoolTimeoutException extends PoolException {
    private static final long serialVersionUID = 1L;

    /** Makes an exception with no cause. */
    public PoolTimeoutException(String message) {
        super(message);
    }

    /** Makes an exception with a cause, which may be null. */
    public PoolTimeoutException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
