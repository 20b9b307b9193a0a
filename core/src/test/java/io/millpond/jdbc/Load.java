package io.millpond.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Threads that query in a loop, and check that each is its connection's only holder and gets its own reply. */
final class Load implements AutoCloseable {
    final AtomicLong failures = new AtomicLong();

    private final AtomicLong requests = new AtomicLong();
    private final AtomicLong successes = new AtomicLong();
    private final Set<Connection> held =
            Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));
    private final Queue<Throwable> faults = new ConcurrentLinkedQueue<>();
    private final List<Thread> threads;
    private volatile boolean running = true;

    Load(AuditedPool pool, int threadCount) {
        threads = Stream.generate(() -> new Thread(() -> run(pool)))
                .limit(threadCount)
                .toList();
        threads.forEach(Thread::start);
    }

    void awaitProgress() throws Exception {
        long target = successes.get() + 50;
        AuditedPool.await("queries to succeed", () -> successes.get() >= target);
    }

    @Override
    public void close() {
        running = false;
        for (Thread thread : threads) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                throw new AssertionError("A borrower is stuck", e);
            }
        }
        assertThat(faults).isEmpty();
    }

    private void run(AuditedPool pool) {
        while (running) {
            try (Connection connection = pool.borrow()) {
                exchange(connection, requests.incrementAndGet());
                successes.incrementAndGet();
            } catch (SQLException outage) {
                failures.incrementAndGet();
            } catch (RuntimeException | AssertionError fault) {
                faults.add(fault);
                return;
            }
        }
    }

    private void exchange(Connection connection, long request) throws SQLException {
        Connection physical = ((ConnectionGuard) connection).raw();
        assertThat(held.add(physical)).as("the only holder").isTrue();
        try {
            assertThat(connection.getAutoCommit()).isTrue();
            connection.setAutoCommit(request % 2 == 0);
            assertThat(Database.query(connection, "SELECT " + request)).isEqualTo(Long.toString(request));
        } finally {
            held.remove(physical);
        }
    }
}
