/** The load driver behind {@code scripts/demo}. */
@NullMarked
package io.millpond.stress.demo;

import org.jspecify.annotations.NullMarked;
