package io.millpond.stress.demo;

import io.millpond.PoolStats;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;

/** Runs the same requests with the pool and without it, and prints the two side by side. */
record Comparison(Backend backend, int threads, Duration duration, PrintWriter out, boolean terminal) {
    private static final Duration LONGEST_WARM_UP = Duration.ofSeconds(2);
    private static final String ROW = "%-20s %12s %11s %11s %11s%n";

    void run() throws InterruptedException, ExecutionException {
        int size = backend.pool().stats().maxSize();
        out.printf("Threads: %d. Server: %s.%n%nPooled, with a pool of %d%n", threads, backend.description(), size);
        Run.Result pooled = measure(backend::echoPooled, Long.MAX_VALUE, this::poolStatus);
        long connections = backend.pool().stats().created();
        backend.pool().close();

        int atOnce = Math.min(threads, backend.mostConnectionsAtOnce());
        out.printf(
                Locale.ROOT,
                "%nConnect per request, up to %d at once and %,d in all, warm-up included%n",
                atOnce,
                backend.mostConnections());
        Run.Result unpooled =
                measure(limited(backend::echoOnNewConnection, atOnce), backend.mostConnections(), () -> "");

        out.printf("%n" + ROW, "", "requests/s", "mean", "p99", "worst");
        printRow("pooled", pooled);
        printRow("connect per request", unpooled);
        out.printf(
                Locale.ROOT,
                "%nAll %,d replies matched their requests.%nPooled: %.1fx the rate. Connections made: %,d against %,d.%n",
                pooled.requests() + unpooled.requests(),
                pooled.rate() / unpooled.rate(),
                connections,
                unpooled.requests());
    }

    /** An unmeasured run comes first, so that the figures show the connections and not the JIT compiler. */
    private Run.Result measure(Run.Echo echo, long mostRequests, Supplier<String> detail)
            throws InterruptedException, ExecutionException {
        long warmUpRequests = mostRequests / 4;
        Duration warmUp = duration.dividedBy(2);
        new Run(echo, warmUpRequests)
                .drive(threads, warmUp.compareTo(LONGEST_WARM_UP) < 0 ? warmUp : LONGEST_WARM_UP, StatusLine.hidden());
        return new Run(echo, mostRequests - warmUpRequests)
                .drive(threads, duration, new StatusLine(out, terminal, detail));
    }

    private static Run.Echo limited(Run.Echo echo, int atOnce) {
        Semaphore places = new Semaphore(atOnce, true);
        return number -> {
            places.acquire();
            try {
                return echo.ask(number);
            } finally {
                places.release();
            }
        };
    }

    private String poolStatus() {
        PoolStats stats = backend.pool().stats();
        return String.format(
                Locale.ROOT,
                "   active %-3d idle %-3d waiting %-4d timeouts %d",
                stats.active(),
                stats.idle(),
                stats.waiting(),
                stats.timeouts());
    }

    private void printRow(String name, Run.Result result) {
        Histogram latencies = result.latencies();
        out.printf(
                ROW,
                name,
                String.format(Locale.ROOT, "%,.0f", result.rate()),
                millis(latencies.getMean()),
                millis((double) latencies.getValueAtPercentile(99)),
                millis((double) latencies.getMaxValue()));
    }

    private static String millis(double nanos) {
        return String.format(Locale.ROOT, "%,.3f ms", nanos / 1e6);
    }
}
