package io.millpond.bench.pools;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jctools.queues.atomic.SpscAtomicArrayQueue;

/**
 * The least that has another thread complete each waiting future. It serves one event loop only, has no deadlines, and
 * keeps a worker spinning.
 */
final class BareCompletions implements Lender, AsyncLender<Object> {
    private final Queue<Object> idle;
    private final Queue<CompletableFuture<Object>> waiting = new ArrayDeque<>();
    private final Queue<Runnable> completions;
    private final Thread worker = new Thread(this::completeUntilInterrupted);

    BareCompletions(Collection<?> resources) {
        idle = new ArrayDeque<>(resources);
        completions = new SpscAtomicArrayQueue<>(2 * resources.size());
        worker.start();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // no future here fails
    public Runnable requester(Consumer<Object> granted, Consumer<Throwable> failed) {
        return () -> {
            CompletableFuture<Object> future = new CompletableFuture<>();
            if (idle.isEmpty()) {
                waiting.add(future);
            } else {
                future.complete(idle.remove());
            }
            future.thenAccept(granted);
        };
    }

    @Override
    public void release(Object resource) {
        CompletableFuture<Object> oldest = waiting.poll();
        if (oldest == null) {
            idle.add(resource);
        } else {
            completions.add(() -> oldest.complete(resource));
        }
    }

    @Override
    public <C> void use(Work<C> work, C context) {
        throw new UnsupportedOperationException("It has no blocking loans");
    }

    @Override
    public void close() {
        worker.interrupt();
    }

    private void completeUntilInterrupted() {
        while (!Thread.interrupted()) {
            Runnable completion = completions.poll();
            if (completion == null) {
                Thread.onSpinWait();
            } else {
                completion.run();
            }
        }
    }
}
