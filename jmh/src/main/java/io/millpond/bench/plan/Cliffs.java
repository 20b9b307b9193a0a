package io.millpond.bench.plan;

import io.millpond.bench.measure.Figure;
import io.millpond.bench.pools.Contender;
import io.millpond.bench.workloads.Async;
import io.millpond.bench.workloads.Exhausted;
import io.millpond.bench.workloads.Threads;
import io.millpond.bench.workloads.Window;
import java.util.List;
import java.util.stream.Stream;

/** Millpond alone, in shapes that the other rows do not have. Each row sets unusual shapes beside a usual one. */
final class Cliffs {
    private Cliffs() {}

    static List<Row> rows(int cores) {
        return List.of(
                sizes(),
                threads(cores),
                features(),
                growth(
                        "window",
                        "As window, by the size of the pool",
                        Job.of(Window.class, "slide").on(2),
                        "size",
                        100_000,
                        100),
                growth(
                        "exhausted",
                        "A `tryAcquire` that fails, by the size of the pool",
                        Job.of(Exhausted.class, "miss"),
                        "size",
                        100_000,
                        100),
                growth(
                        "waiters",
                        "As async, by the number of waiters",
                        Job.of(Async.class, "turn").with("size", 8),
                        "waiters",
                        10_000,
                        10));
    }

    private static Row sizes() {
        Entry[] entries = Stream.of(16, 1, 3, 100, 100_000)
                .map(size -> shape("size-" + size, cycle(1).with("size", size)))
                .toArray(Entry[]::new);
        return Row.of("cliffs/sizes", "As cycle on one thread, by the size of the pool", Kind.LOOP, entries);
    }

    private static Row threads(int cores) {
        int odd = (cores + 1) | 1;
        Job colliding = cycle(cores)
                .withFlags("-Djmh.executor=CUSTOM", "-Djmh.executor.class=" + Threads.Colliding.class.getName());
        return Row.of(
                "cliffs/threads",
                "As cycle, with odd numbers of threads, thread ids that are equal modulo 4,096, and too few resources",
                Kind.LOOP,
                shape("threads-" + cores, cycle(cores)),
                shape("threads-" + odd, cycle(odd)),
                shape("threads-" + (2 * odd + 1), cycle(2 * odd + 1)),
                shape("colliding-ids", colliding),
                shape("size-1-threads-" + cores, cycle(cores).with("size", 1)),
                shape("size-3-threads-5", cycle(5).with("size", 3)));
    }

    private static Row features() {
        return Row.of(
                "cliffs/features",
                "As cycle on one thread, with other calls, hooks and settings",
                Kind.LOOP,
                cycle(1),
                List.of(
                        Contender.MILLPOND,
                        Contender.MILLPOND_USE,
                        Contender.MILLPOND_MIXED,
                        Contender.MILLPOND_METRICS,
                        Contender.MILLPOND_VALIDATE,
                        Contender.MILLPOND_VALIDATE_ALWAYS,
                        Contender.MILLPOND_RESET,
                        Contender.MILLPOND_HOLD_TIMING));
    }

    /** Shows whether the cost of a call grows with a parameter. */
    private static Row growth(String variant, String description, Job job, String parameter, int large, int small) {
        Entry usual = shape(parameter + "-" + small, job.with(parameter, small));
        return Row.of(
                        "cliffs/" + variant,
                        description,
                        Kind.LOOP,
                        shape(parameter + "-" + large, job.with(parameter, large)),
                        usual)
                .heldTo(Ratio.shown(Figure.RATE, Rivals.named(usual.name())));
    }

    private static Job cycle(int threads) {
        return Catalogue.loop("cycle", threads);
    }

    private static Entry shape(String name, Job job) {
        return new Entry(Contender.MILLPOND.id() + "-" + name, Contender.MILLPOND, job);
    }
}
