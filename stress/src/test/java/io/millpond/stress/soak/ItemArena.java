package io.millpond.stress.soak;

import io.millpond.Lease;
import io.millpond.PoolConfig;
import io.millpond.PoolStats;
import io.millpond.stress.rig.Fault;
import io.millpond.stress.rig.Item;
import io.millpond.stress.rig.Ledger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;

/** A pool of items with faulty hooks, and the ways of borrowing that plain and keyed pools have in common. */
abstract class ItemArena extends Arena {
    static final Duration WAIT = Duration.ofSeconds(2);

    final Ledger ledger;
    final FaultyHooks hooks;

    private final LongAdder loans = new LongAdder();
    private final AtomicReference<Lease<Item>> passedOn = new AtomicReference<>();

    /** Items with lower ids were made before a refresh that has returned. */
    private volatile long bannedBelow;

    ItemArena(Crew crew, int limit, boolean resets, Duration hang) {
        super(crew);
        ledger = new Ledger(crew.verdict, limit);
        ledger.resets = resets;
        ledger.loansMayGoUnseen = true;
        hooks = new FaultyHooks(crew, ledger, hang);
    }

    /** Settings under which the housekeeper has much to do. */
    static PoolConfig.Builder restless(String name, int size) {
        return PoolConfig.builder()
                .name(name)
                .maxSize(size)
                .minIdle(1)
                .acquireTimeout(WAIT)
                .validateAfterIdle(Duration.ofMillis(8))
                .keepalive(Duration.ofMillis(20))
                .idleTimeout(Duration.ofMillis(60))
                .maxLifetime(Duration.ofMillis(700))
                .maxBackoff(Duration.ofMillis(50));
    }

    abstract Lease<Item> acquire(Duration timeout) throws InterruptedException;

    abstract CompletableFuture<Lease<Item>> acquireAsync(Duration timeout);

    /** How many loans the pool must be able to make at once. */
    abstract int capacity();

    /** Borrows the given one of those loans. */
    abstract Lease<Item> acquireNumber(int number) throws InterruptedException;

    @Override
    void sabotage() {
        if (Crew.below(2) == 0) {
            hooks.arm();
        } else {
            super.sabotage();
        }
    }

    @Override
    final void refresh() {
        long madeBefore = ledger.created();
        super.refresh();
        bannedBelow = madeBefore;
    }

    /** Read it before a call, and pass it to {@link #touch}. */
    final long bannedBelow() {
        return bannedBelow;
    }

    /** The whole of a holder's work. It comes before the loan's end, and is not counted. */
    final void touch(Item item, long banned) {
        enter(item, banned);
        item.leave();
    }

    final void count(int made) {
        loans.add(made);
        crew.loans.add(made);
    }

    /** One loan, in a way that is awkward for the pool. */
    final void borrowAwkwardly() throws InterruptedException {
        long banned = bannedBelow();
        Duration brief = Duration.ofNanos(Crew.below(1_000_000));
        switch (Crew.below(5)) {
            case 0 -> hold(acquire(WAIT), banned, brief);
            case 1 -> hold(acquire(brief), banned, brief);
            case 2 -> raceToEnd(acquire(WAIT), banned);
            default -> awaitOrCancel(acquireAsync(Crew.below(2) == 0 ? WAIT : brief), banned, brief);
        }
    }

    private void hold(Lease<Item> lease, long banned, Duration span) {
        Item item = itemOf(lease);
        if (item != null) {
            enter(item, banned);
            count(1);
            Crew.pause(span);
            crew.verdict.require(itemOf(lease) == item || ledger.loansMayBeCutShort, Fault.TWO_HOLDERS, "get changed");
            item.leave();
        }
        lease.close();
    }

    /** Leaves the lease for another thread to end as well, at the same time or much later. */
    private void raceToEnd(Lease<Item> lease, long banned) {
        Item item = itemOf(lease);
        if (item != null) {
            touch(item, banned);
            count(1);
        }
        Lease<Item> earlier = passedOn.getAndSet(lease);
        if (earlier != null && Crew.below(16) == 0) {
            earlier.invalidate();
        } else if (earlier != null) {
            earlier.close();
        }
        Crew.pause(Duration.ofNanos(Crew.below(2) * 200_000L));
        lease.close();
    }

    private void awaitOrCancel(CompletableFuture<Lease<Item>> future, long banned, Duration span) {
        if (!future.isDone() && Crew.below(2) == 0) {
            Crew.pause(span);
            future.cancel(false);
        }
        Lease<Item> lease = future.handle((lent, refusal) -> lent).join();
        if (lease != null) {
            hold(lease, banned, span);
        }
    }

    final Item itemOf(Lease<Item> lease) {
        try {
            return lease.get();
        } catch (IllegalStateException ended) {
            crew.verdict.require(ledger.loansMayBeCutShort, Fault.WRONG_ENDING, "a loan ended under its holder");
            return null;
        }
    }

    private void enter(Item item, long banned) {
        item.enter();
        crew.verdict.require(item.id >= banned, Fault.FORBIDDEN_LOAN, "lent after a refresh");
    }

    @Override
    final void audit() throws InterruptedException {
        String name = pool().name();
        hooks.disarm();
        pool().resize(0, size());
        crew.await(() -> pool().loans().isEmpty(), Fault.LOST, name + " has a loan that no one holds");
        List<Lease<Item>> all = new ArrayList<>();
        while (all.size() < capacity()) {
            all.add(acquireNumber(all.size()));
        }
        all.forEach(Lease::close);
        CompletableFuture<Void> done = pool().shutdown();
        crew.await(() -> done.isDone() && ledger.aliveCount() == 0, Fault.LOST, name + " never destroyed everything");
        PoolStats stats = pool().stats();
        System.out.println(name + ": " + loans + " loans, " + ledger.created() + " resources, " + stats.hungCalls()
                + " hung calls, " + stats.leaks() + " leaks, " + stats.timeouts() + " timeouts");
        if (!ledger.loansMayBeCutShort) {
            crew.verdict.requireEqual(ledger.created(), stats.destroyed(), Fault.WRONG_COUNT, name + "'s destroyed");
            crew.verdict.requireEqual(
                    loans.sum(), ledger.usesOfDestroyed(), Fault.TWO_HOLDERS, "the sum of holders' plain writes");
        }
    }
}
