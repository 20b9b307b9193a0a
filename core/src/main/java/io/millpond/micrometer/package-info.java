/** Pools' statistics as Micrometer meters. It needs {@code io.micrometer:micrometer-core}. */
@NullMarked
package io.millpond.micrometer;

import org.jspecify.annotations.NullMarked;
