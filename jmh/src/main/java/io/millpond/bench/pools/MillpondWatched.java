package io.millpond.bench.pools;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.millpond.micrometer.PoolMetrics;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;

/** A pool with an MBean and Micrometer meters, which are read far more often than any scraper would. */
final class MillpondWatched extends MillpondLeases {
    private static final long SCRAPE_MILLIS = 100;

    private final MeterRegistry registry = new SimpleMeterRegistry();
    private final ScheduledExecutorService scraper = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> scraping;

    MillpondWatched(Spec spec) {
        super(lifecycle(spec), sized(spec).jmx(true));
        new PoolMetrics(pool).bindTo(registry);
        scraping = scraper.scheduleAtFixedRate(this::scrape, 0, SCRAPE_MILLIS, MILLISECONDS);
    }

    private void scrape() {
        for (Meter meter : registry.getMeters()) {
            meter.measure().forEach(measurement -> measurement.getValue());
        }
    }

    @Override
    public void close() {
        boolean stoppedEarly = scraping.isDone();
        scraper.shutdownNow();
        super.close();
        if (stoppedEarly) {
            throw new IllegalStateException("A scrape failed, so the pool ran unwatched");
        }
    }
}
