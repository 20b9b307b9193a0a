/** Which contenders run which benchmarks, and the targets that Millpond is held to. */
@NullMarked
package io.millpond.bench.plan;

import org.jspecify.annotations.NullMarked;
