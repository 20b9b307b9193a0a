/** The command behind {@code scripts/bench}. */
@NullMarked
package io.millpond.bench;

import org.jspecify.annotations.NullMarked;
