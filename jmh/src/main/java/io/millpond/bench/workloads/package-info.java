/** The JMH benchmarks. Each runs on whichever contender its fork is given. */
@NullMarked
package io.millpond.bench.workloads;

import org.jspecify.annotations.NullMarked;
