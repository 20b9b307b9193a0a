/** What is measured inside a fork, and how it reaches JMH's results. */
@NullMarked
package io.millpond.bench.measure;

import org.jspecify.annotations.NullMarked;
