package io.millpond.stress.model;

import static io.millpond.stress.model.Rules.TICK;
import static io.millpond.stress.model.Rules.span;

import io.millpond.KeyedPool;
import io.millpond.Lease;
import io.millpond.Lifecycle;
import io.millpond.PoolStats;
import io.millpond.stress.rig.Clockwork;
import io.millpond.stress.rig.Fault;
import io.millpond.stress.rig.Item;
import io.millpond.stress.rig.Ledger;
import io.millpond.stress.rig.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;

/**
 * A keyed pool and its model: a caller waits only while its key, or the whole pool, has all that it may have on loan.
 * Each key runs the engine that {@link PoolMachine} covers, so this looks only at what keys add.
 */
final class KeyedMachine implements Machine<KeyedMachine.Operation> {
    private static final int KEYS = 4;

    /** A miss asks for a place for a second, and what it gets is kept for its key for a tenth of one. */
    private static final long KEPT_AFTER_MISS = span(1200).toNanos();

    enum Operation {
        ACQUIRE,
        TRY_ACQUIRE,
        RELEASE,
        INVALIDATE,
        CANCEL,
        EVICT,
        REFRESH_KEY,
        REMOVE_KEY,
        RESIZE,
        SUSPEND_OR_RESUME,
        PASS_TIME
    }

    private record Waiter(int key, CompletableFuture<Lease<Item>> future) {}

    private final Verdict verdict = new Verdict();
    private final Clockwork clockwork = new Clockwork();
    private final Map<Item, Integer> keyOf = new HashMap<>();
    private final Set<Item> banned = new HashSet<>();
    private final List<Lease<Item>> leases = new ArrayList<>();
    private final List<Waiter> line = new ArrayList<>();
    private final int total;
    private final Ledger ledger;
    private final KeyedPool<Integer, Item> pool;
    private int perKey;
    private boolean suspended;
    private long missedAt = -KEPT_AFTER_MISS;

    KeyedMachine(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        total = 1 + random.nextInt(6);
        perKey = 1 + random.nextInt(3);
        ledger = new Ledger(verdict, total);
        pool = KeyedPool.open(
                key -> Lifecycle.of(() -> create(key), Item::destroy),
                clockwork
                        .settings()
                        .maxSize(perKey)
                        .minIdle(random.nextInt(2))
                        .idleTimeout(span(16 * TICK))
                        .acquireTimeout(span(Rules.NEVER))
                        .build(),
                total);
    }

    static List<Operation> weighted() {
        List<Operation> operations = new ArrayList<>(List.of(Operation.values()));
        operations.addAll(Collections.nCopies(5, Operation.ACQUIRE));
        operations.addAll(Collections.nCopies(6, Operation.RELEASE));
        return operations;
    }

    @Override
    public void apply(Step<Operation> step) {
        int key = step.below(KEYS);
        switch (step.operation()) {
            case ACQUIRE -> line.add(new Waiter(key, pool.acquireAsync(key)));
            case TRY_ACQUIRE -> tryAcquire(key);
            case RELEASE, INVALIDATE -> end(step.among(leases), step.operation() == Operation.INVALIDATE);
            case CANCEL -> {
                Waiter waiter = step.among(line);
                if (line.remove(waiter)) {
                    waiter.future().cancel(false);
                }
            }
            case EVICT ->
                itemsOf(key).stream().limit(1).forEach(item -> {
                    banned.add(item);
                    pool.evict(key, item);
                });
            case REFRESH_KEY -> {
                banned.addAll(itemsOf(key));
                pool.refresh(key);
            }
            case REMOVE_KEY -> remove(key);
            case RESIZE -> {
                perKey = 1 + step.below(3);
                pool.resize(0, perKey);
            }
            case SUSPEND_OR_RESUME -> {
                suspended = step.below(4) == 0;
                (suspended ? (Runnable) pool::suspend : (Runnable) pool::resume).run();
            }
            case PASS_TIME -> clockwork.advance(span(step.below(60) * TICK));
        }
        compare();
    }

    @Override
    public void finish() {
        CompletableFuture<Void> done = pool.shutdown();
        List.copyOf(leases).forEach(lease -> end(lease, false));
        clockwork.advance(span(TICK));
        verdict.require(line.stream().allMatch(waiter -> waiter.future().isDone()), Fault.SLEPT, "at the shutdown");
        verdict.require(done.isDone() && ledger.aliveCount() == 0, Fault.LOST, "the shutdown never finished");
        verdict.throwIfFailed();
    }

    @Override
    public String toString() {
        return "a keyed pool of " + perKey + " for each key and " + total + " in all";
    }

    private void compare() {
        // Places pass between keys one tick at a time.
        for (int tick = 0; tick <= total; tick++) {
            clockwork.advance(span(1));
        }
        Set<Integer> keysWaiting = new HashSet<>();
        for (Waiter waiter : List.copyOf(line)) {
            if (waiter.future().isDone()) {
                verdict.require(!keysWaiting.contains(waiter.key()), Fault.OVERTOOK, "served out of turn");
                line.remove(waiter);
                take(waiter.key(), waiter.future().join());
            } else {
                keysWaiting.add(waiter.key());
            }
        }
        for (int key : keysWaiting) {
            boolean mustWait = suspended || leases.size() >= total || onLoan(key) >= perKey;
            mustWait |= clockwork.now() - missedAt < KEPT_AFTER_MISS;
            verdict.require(mustWait, Fault.SLEPT, "key " + key + " waits although a place is free or idle");
        }
        PoolStats stats = pool.stats();
        verdict.requireEqual(leases.size(), stats.active(), Fault.WRONG_COUNT, "active");
        verdict.requireEqual(line.size(), stats.waiting(), Fault.WRONG_COUNT, "waiting");
        verdict.requireEqual(ledger.aliveCount(), stats.total(), Fault.WRONG_COUNT, "total");
        verdict.requireEqual(ledger.created(), stats.created(), Fault.WRONG_COUNT, "created");
        for (Item item : ledger.alive()) {
            verdict.require(item.isHeld() || !banned.contains(item), Fault.LOST, item + " was ruled out but lives on");
        }
        verdict.throwIfFailed();
    }

    private Item create(int key) {
        verdict.require(itemsOf(key).size() < perKey, Fault.OVER_MAXIMUM, "made one too many for key " + key);
        Item item = ledger.create();
        keyOf.put(item, key);
        return item;
    }

    private void tryAcquire(int key) {
        Lease<Item> lease = pool.tryAcquire(key);
        take(key, lease);
        if (lease == null) {
            missedAt = clockwork.now();
        }
    }

    private void take(int key, Lease<Item> lease) {
        if (lease != null) {
            Item item = lease.get();
            item.enter();
            verdict.require(keyOf.get(item) == key, Fault.FORBIDDEN_LOAN, "lent another key's resource");
            verdict.require(!suspended && !banned.contains(item), Fault.FORBIDDEN_LOAN, item + " may not be lent");
            leases.add(lease);
        }
    }

    private void end(Lease<Item> lease, boolean destroy) {
        if (leases.remove(lease)) {
            lease.get().leave();
            if (destroy) {
                banned.add(lease.get());
                lease.invalidate();
            } else {
                lease.close();
            }
        }
    }

    /** Its loans go on, and its waiters are refused. */
    private void remove(int key) {
        banned.addAll(itemsOf(key));
        pool.remove(key);
        clockwork.settle();
        line.removeIf(waiter -> waiter.key() == key && waiter.future().isCompletedExceptionally());
    }

    private List<Item> itemsOf(int key) {
        return ledger.alive().stream().filter(item -> keyOf.get(item) == key).toList();
    }

    private long onLoan(int key) {
        return itemsOf(key).stream().filter(Item::isHeld).count();
    }
}
