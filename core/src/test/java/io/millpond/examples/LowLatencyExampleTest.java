package io.millpond.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.Housekeeper;
import io.millpond.Lane;
import io.millpond.Lifecycle;
import io.millpond.Pool;
import io.millpond.PoolConfig;
import io.millpond.Tickets;
import java.nio.ByteBuffer;
import org.agrona.concurrent.YieldingIdleStrategy;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The short examples in docs/low-latency.md. The rest are from {@link OrderGateway}. */
class LowLatencyExampleTest {
    private final Lifecycle<ByteBuffer> buffers = Lifecycle.of(() -> ByteBuffer.allocateDirect(64), buffer -> {});
    private final long orderId = 42;

    @AutoClose
    private final Pool<ByteBuffer> pool = Pool.open(buffers, PoolConfig.fixed(8));

    @Test
    void aTicketEndsItsLoanOnce() {
        Tickets<ByteBuffer> tickets = pool.tickets();

        long ticket = tickets.tryAcquire();
        if (ticket != Tickets.NONE) {
            tickets.get(ticket).putLong(0, orderId);
            tickets.release(ticket);
        }

        assertThat(pool.stats().acquired()).isOne();
        assertThat(tickets.release(ticket)).isFalse();
    }

    @Test
    void aLaneGivesItsResourcesBack() throws Exception {
        try (Lane<ByteBuffer> lane = pool.reserve(4)) {
            // In each duty cycle:
            lane.poll();
            long ticket = lane.tryAcquire();
            if (ticket != Tickets.NONE) {
                lane.get(ticket).putLong(0, orderId);
                lane.release(ticket);
            }
        }

        assertThat(pool.stats().acquired()).isOne();
        assertThat(pool.stats().idle()).isEqualTo(8);
    }

    @Test
    void aManualHousekeeperGrowsThePoolOnlyWhenDriven() {
        Housekeeper housekeeper = Housekeeper.manual();
        PoolConfig config = PoolConfig.builder()
                .housekeeper(housekeeper)
                .idleStrategy(YieldingIdleStrategy.INSTANCE)
                .build();

        try (Pool<ByteBuffer> lazy =
                Pool.open(buffers, config.toBuilder().initialSize(0).build())) {
            long ticket = lazy.tickets().tryAcquire();
            assertThat(lazy.stats().creating() + lazy.stats().created()).isZero();

            while (ticket == Tickets.NONE && !Thread.currentThread().isInterrupted()) {
                YieldingIdleStrategy.INSTANCE.idle(housekeeper.doWork());
                ticket = lazy.tickets().tryAcquire();
            }
            assertThat(lazy.tickets().release(ticket)).isTrue();
        }
    }
}
