package io.millpond.bench.pools;

import java.util.concurrent.ArrayBlockingQueue;

/** The pool that people write themselves: a blocking queue of idle resources. */
final class QueueLender extends ObjectLender<Object> {
    private final ArrayBlockingQueue<Object> idle;

    QueueLender(Spec spec, boolean fair) throws InterruptedException {
        idle = new ArrayBlockingQueue<>(spec.size(), fair);
        while (idle.remainingCapacity() > 0) {
            idle.add(spec.create());
        }
    }

    @Override
    Object acquire() throws InterruptedException {
        return idle.take();
    }

    @Override
    void release(Object resource) {
        idle.add(resource);
    }
}
