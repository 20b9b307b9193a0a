package io.millpond.stress.demo;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.HdrHistogram.AtomicHistogram;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Threads that each send a number, check that it comes back, and repeat. The first failure ends the run. */
final class Run {
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** One request and its reply. */
    interface Echo {
        long ask(long number) throws Exception;
    }

    /** Latencies are in ns, and include the wait for a connection. */
    record Result(Histogram latencies, Duration elapsed) {
        long requests() {
            return latencies.getTotalCount();
        }

        double rate() {
            return requests() * 1e9 / elapsed.toNanos();
        }
    }

    private final Echo echo;
    private final long mostRequests;
    private final Histogram latencies = new AtomicHistogram(TimeUnit.DAYS.toNanos(1), 3);
    private final AtomicLong numbers = new AtomicLong();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final CountDownLatch begin = new CountDownLatch(1);
    private final CountDownLatch end = new CountDownLatch(1);

    Run(Echo echo, long mostRequests) {
        this.echo = echo;
        this.mostRequests = mostRequests;
    }

    /** Runs until the time is up or the requests are spent. Requests under way then finish, and count. */
    Result drive(int threadCount, Duration duration, StatusLine status)
            throws InterruptedException, ExecutionException {
        List<Thread> threads = new ArrayList<>();
        while (threads.size() < threadCount) {
            Thread thread = new Thread(this::repeat, "caller-" + threads.size());
            thread.setDaemon(true);
            thread.start();
            threads.add(thread);
        }
        long start = System.nanoTime();
        begin.countDown();
        try {
            long left = duration.toNanos();
            while (left > 0 && !end.await(Math.min(left, TICK_NANOS), TimeUnit.NANOSECONDS)) {
                long elapsed = System.nanoTime() - start;
                status.show(Duration.ofNanos(elapsed), latencies.getTotalCount());
                left = duration.toNanos() - elapsed;
            }
        } finally {
            end.countDown();
            status.finish();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        Throwable failed = failure.get();
        if (failed != null) {
            throw new ExecutionException("a request failed", failed);
        }
        return new Result(latencies, Duration.ofNanos(System.nanoTime() - start));
    }

    private void repeat() {
        try {
            begin.await();
            // At least once, so that even the shortest run has something to report.
            do {
                long number = numbers.incrementAndGet();
                if (number > mostRequests) {
                    break;
                }
                long start = System.nanoTime();
                long reply = echo.ask(number);
                latencies.recordValue(System.nanoTime() - start);
                if (reply != number) {
                    throw new IllegalStateException("request " + number + " got the reply " + reply);
                }
            } while (end.getCount() > 0);
        } catch (Throwable e) {
            failure.compareAndSet(null, e);
        }
        end.countDown();
    }
}
