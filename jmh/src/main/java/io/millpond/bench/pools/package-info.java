/** One adapter for each pool, behind a single interface. */
@NullMarked
package io.millpond.bench.pools;

import org.jspecify.annotations.NullMarked;
