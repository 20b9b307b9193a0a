package io.millpond.bench.pools;

import java.util.concurrent.atomic.AtomicInteger;

/** An atomic int followed by padding, so that no two of them share a cache line or its prefetched neighbour. */
@SuppressWarnings("serial")
public class PaddedInt extends AtomicInteger {
    long p0, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p13, p14, p15;
}
