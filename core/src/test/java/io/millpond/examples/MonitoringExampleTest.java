package io.millpond.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.millpond.Lease;
import io.millpond.Lifecycle;
import io.millpond.Loan;
import io.millpond.Pool;
import io.millpond.PoolConfig;
import io.millpond.PoolListener;
import io.millpond.micrometer.PoolMetrics;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class MonitoringExampleTest {
    private static final Lifecycle<Object> OBJECTS = Lifecycle.of(Object::new, object -> {});

    @Test
    void micrometer() {
        MeterRegistry meterRegistry = new SimpleMeterRegistry();
        try (Pool<Object> pool = Pool.open(OBJECTS, PoolConfig.fixed(4))) {
            PoolMetrics metrics = new PoolMetrics(pool); // or a PoolRegistry
            metrics.bindTo(meterRegistry);

            assertThat(meterRegistry.get("millpond.idle").gauge().value()).isEqualTo(4);
        }
    }

    @Test
    void listener() throws Exception {
        BlockingQueue<String> alerts = new LinkedBlockingQueue<>();
        PoolConfig config = PoolConfig.builder()
                .name("orders")
                .statusInterval(Duration.ofMinutes(1))
                .listener(new PoolListener() {
                    @Override
                    public void onDown(String pool, Throwable failure) {
                        alerts.add(pool + " is down: " + failure.getMessage());
                    }
                })
                .build();

        Lifecycle<AutoCloseable> refused = Lifecycle.of(() -> {
            throw new IOException("refused");
        });
        try (Pool<AutoCloseable> pool =
                Pool.open(refused, config.toBuilder().initialSize(0).build())) {
            assertThat(pool.tryAcquire()).isNull();
            assertThat(alerts.take()).isEqualTo("orders is down: refused");
        }
    }

    @Test
    void whoHoldsWhat() throws Exception {
        List<String> report = new ArrayList<>();
        try (Pool<Object> pool = Pool.open(OBJECTS);
                Lease<Object> lease = pool.acquire()) {
            for (Loan loan : pool.loans()) {
                report.add(loan.holder() + " has held a resource for " + loan.heldFor());
            }
        }

        assertThat(report)
                .singleElement()
                .asString()
                .startsWith(Thread.currentThread().getName());
    }
}
