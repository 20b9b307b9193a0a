package io.millpond.bench.workloads;

import io.millpond.bench.pools.AsyncLender;
import java.util.Queue;
import org.jctools.queues.atomic.MpscAtomicArrayQueue;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** An event loop. Each turn asks for a loan without blocking, takes a granted one from its inbox, and releases that. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the state up
public class Async {
    /** How many requests are kept waiting. With none, every request finds a free resource. */
    @Param("0")
    int waiters;

    private AsyncLender<Object> lender;
    private Queue<Object> inbox;
    private Runnable request;
    private volatile @Nullable Throwable failure;

    @Setup
    @SuppressWarnings("unchecked")
    public void queueUp(Subject subject) {
        lender = (AsyncLender<Object>) subject.lender;
        inbox = new MpscAtomicArrayQueue<>(2 * subject.size);
        request = lender.requester(inbox::add, cause -> failure = cause);
        int outstanding = waiters == 0 ? 0 : subject.size + waiters;
        for (int i = 0; i < outstanding; i++) {
            request.run();
        }
    }

    @Benchmark
    @SuppressWarnings("ThreadPriorityCheck") // the thread that grants the loan may need this core
    public void turn() {
        request.run();
        Object loan = inbox.poll();
        while (loan == null && failure == null) {
            Thread.yield();
            loan = inbox.poll();
        }
        if (loan == null || failure != null) {
            throw new IllegalStateException("A request failed", failure);
        }
        lender.release(loan);
    }
}
