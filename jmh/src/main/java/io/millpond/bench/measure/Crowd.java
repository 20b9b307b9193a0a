package io.millpond.bench.measure;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Stream;
import org.HdrHistogram.AtomicHistogram;
import org.HdrHistogram.Histogram;

/**
 * Many callers that each make one call after another, and how long each call waited.
 *
 * <p>The clock starts once every caller is running, and a wait that began earlier counts from then. A wait that ends
 * after the clock stops is still recorded, though its loan is not counted: otherwise a starved caller would not show.
 */
public final class Crowd {
    /** Beyond this many callers, they share histograms. */
    private static final int MAX_HISTOGRAMS = 128;

    private final int size;
    private final List<Histogram> waits;
    private final CountDownLatch running;
    private volatile long startedAt;
    private volatile Phase phase = Phase.GATHERING;

    /** A crowd for one run. */
    public Crowd(int size) {
        this.size = size;
        waits = Stream.<Histogram>generate(() -> new AtomicHistogram(MINUTES.toNanos(10), 2))
                .limit(Math.min(size, MAX_HISTOGRAMS))
                .toList();
        running = new CountDownLatch(size);
    }

    /** Runs the crowd and publishes its figures. Each thread gets its own caller from {@code callers}. */
    public void run(ThreadFactory threads, Callable<Caller> callers, long nanos) throws Exception {
        List<FutureTask<Long>> tasks = new ArrayList<>();
        Usage used;
        try {
            for (int i = 0; i < size; i++) {
                Histogram histogram = waits.get(i % waits.size());
                FutureTask<Long> task = new FutureTask<>(() -> callUntilStopped(join(callers), histogram));
                tasks.add(task);
                threads.newThread(task).start();
            }
            running.await();
            Usage start = Usage.now();
            startedAt = start.nanos();
            phase = Phase.TIMED;
            NANOSECONDS.sleep(nanos);
            used = start.since();
        } finally {
            phase = Phase.STOPPED;
        }
        long[] loans = new long[size];
        for (int i = 0; i < size; i++) {
            loans[i] = tasks.get(i).get();
        }
        publish(loans, used);
    }

    private Caller join(Callable<Caller> callers) throws Exception {
        try {
            return callers.call();
        } finally {
            running.countDown();
        }
    }

    private long callUntilStopped(Caller caller, Histogram histogram) throws Exception {
        long loans = 0;
        while (true) {
            long asked = System.nanoTime();
            long served = caller.call();
            Phase now = phase;
            long start = startedAt;
            if (now != Phase.GATHERING && served >= start) {
                histogram.recordValue(served - Math.max(asked, start));
                if (now == Phase.TIMED) {
                    loans++;
                }
            }
            if (now == Phase.STOPPED) {
                return loans;
            }
        }
    }

    private void publish(long[] loans, Usage used) {
        double total = Arrays.stream(loans).asDoubleStream().sum();
        Histogram all = new Histogram(waits.get(0));
        waits.forEach(all::add);
        Figures.publish(all);
        Figures.publishCosts(used, total);
        Figures.publish(Figure.RATE, total * 1e9 / used.nanos());
        Figures.publish(Figure.FAIRNESS, Shares.jainIndex(loans));
        Figures.publish(Figure.STARVED, (double) Shares.starved(loans));
    }

    /** One member of the crowd. */
    public interface Caller {
        /** Makes one call, and returns the {@link System#nanoTime()} at which its wait ended. */
        long call() throws Exception;
    }

    private enum Phase {
        GATHERING,
        TIMED,
        STOPPED
    }
}
