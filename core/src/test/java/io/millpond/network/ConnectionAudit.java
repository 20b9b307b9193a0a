package io.millpond.network;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.ManagedPool;
import io.millpond.PoolStats;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;

/** The checks that end every test of a connection pool. */
public final class ConnectionAudit {
    /** Asks the server which connection a loan is on. */
    public interface Identity<L> {
        Object of(L loan) throws Exception;
    }

    private ConnectionAudit() {}

    /**
     * Checks that no loan is left, that the full maximum can be borrowed, each on a connection of its own and with none
     * beyond it, and that shutdown destroys each connection once and leaves none open on the server.
     */
    public static <L extends AutoCloseable> void audit(
            ManagedPool pool, Callable<L> borrow, Identity<L> identity, Callable<Integer> openOnServer)
            throws Exception {
        await("every loan has ended", () -> pool.stats().active() == 0);
        int maximum = pool.stats().maxSize();
        List<L> loans = new ArrayList<>();
        Set<Object> connections = new HashSet<>();
        while (loans.size() < maximum) {
            L loan = borrow.call();
            loans.add(loan);
            connections.add(identity.of(loan));
        }
        assertThat(connections).as("distinct connections").hasSize(maximum);
        await("the server has the maximum and no more", () -> openOnServer.call() == maximum);
        for (L loan : loans) {
            loan.close();
        }
        pool.shutdown().get(30, SECONDS);
        PoolStats end = pool.stats();
        assertThat(end.destroyed()).as("destroyed: %s", end).isEqualTo(end.created());
        await("the server has no connection left", () -> openOnServer.call() == 0);
    }

    public static void await(String what, Callable<Boolean> condition) throws Exception {
        long start = System.nanoTime();
        while (!condition.call()) {
            assertThat(System.nanoTime() - start).as("waiting until " + what).isLessThan(SECONDS.toNanos(30));
            LockSupport.parkNanos(MILLISECONDS.toNanos(1));
        }
    }
}
