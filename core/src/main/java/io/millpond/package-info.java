/**
 * A lock-free pool for any resource. Start at {@link io.millpond.Pool}.
 *
 * <p>Every type here is safe to share between threads, except {@link io.millpond.Lane} and the builders.
 */
@NullMarked
package io.millpond;

import org.jspecify.annotations.NullMarked;
