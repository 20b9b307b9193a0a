package io.millpond;

import org.jspecify.annotations.Nullable;

/** The pool cannot create a resource. The cause is what the create hook threw. */
public final class PoolUnavailableException extends PoolException {
    private static final long serialVersionUID = 1L;

    /** Makes an exception with no cause. */
    public PoolUnavailableException(String message) {
        super(message);
    }

    /** Makes an exception with a cause, which may be null. */
    public PoolUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
