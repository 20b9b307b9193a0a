/** Saved results, and the tables and charts drawn from them. */
@NullMarked
package io.millpond.bench.report;

import org.jspecify.annotations.NullMarked;
