package io.millpond.network;

import static io.millpond.network.ConnectionAudit.await;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** Callers that repeat an exchange until closed. A failed assertion, or a failure that is not expected, fails the test. */
public final class Load implements AutoCloseable {
    /** One request, which no other caller sends, and the check of its reply. */
    public interface Exchange {
        void run(String request) throws Exception;
    }

    private final List<Background<Void>> callers = new ArrayList<>();
    private final AtomicLong requests = new AtomicLong();
    private final AtomicLong successes = new AtomicLong();
    private final AtomicLong failures = new AtomicLong();
    private volatile boolean running = true;

    public Load(int callerCount, Predicate<Exception> expected, Exchange exchange) {
        while (callers.size() < callerCount) {
            callers.add(new Background<>(() -> repeat(expected, exchange)));
        }
    }

    public void awaitSuccesses(int more) throws Exception {
        awaitGrowth("requests succeed", successes, more);
    }

    public void awaitFailures(int more) throws Exception {
        awaitGrowth("requests fail", failures, more);
    }

    @Override
    public void close() throws Exception {
        running = false;
        for (Background<Void> caller : callers) {
            caller.result();
        }
    }

    private void awaitGrowth(String what, AtomicLong count, int more) throws Exception {
        long target = count.get() + more;
        await(what, () -> count.get() >= target);
    }

    private Void repeat(Predicate<Exception> expected, Exchange exchange) throws Exception {
        while (running) {
            try {
                exchange.run("request-" + requests.incrementAndGet());
                successes.incrementAndGet();
            } catch (Exception e) {
                if (!expected.test(e)) {
                    throw e;
                }
                failures.incrementAndGet();
            }
            LockSupport.parkNanos(1); // a virtual thread that never blocks would keep its carrier
        }
        return null;
    }
}
