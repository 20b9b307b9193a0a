package io.millpond.stress.soak;

import io.millpond.Lane;
import io.millpond.Lease;
import io.millpond.Pool;
import io.millpond.PoolConfig;
import io.millpond.Tickets;
import io.millpond.stress.rig.Fault;
import io.millpond.stress.rig.Item;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.function.UnaryOperator;

/** A {@link Pool}, used through every interface at once. */
final class PlainArena extends ItemArena {
    private static final int SIZE = 8;

    /** Hung calls are the one exception to the maximum, and the pool lets this many hang. */
    private static final int MOST_HUNG = 64;

    private final Pool<Item> pool;
    private final Tickets<Item> tickets;
    private final int burst;
    private final Duration restAfterBurst;

    private PlainArena(Crew crew, String name, Kind kind, UnaryOperator<PoolConfig.Builder> settings) {
        super(
                crew,
                kind == Kind.HOSTILE ? SIZE + MOST_HUNG : SIZE,
                kind == Kind.HOOKED,
                Duration.ofMillis(kind == Kind.HOSTILE ? 300 : 20));
        ledger.loansMayBeCutShort = kind == Kind.HOSTILE;
        pool = Pool.open(hooks.lifecycle(), settings.apply(restless(name, SIZE)).build());
        tickets = pool.tickets();
        burst = kind == Kind.FAST ? 20_000 : 500;
        restAfterBurst = Duration.ofMillis(kind == Kind.FAST ? 0 : 3);
    }

    private enum Kind {
        FAST,
        HOOKED,
        HOSTILE
    }

    /** Releases are stores, and most of the soak's loans are made here. */
    static PlainArena fast(Crew crew) {
        return new PlainArena(crew, "fast", Kind.FAST, settings -> settings);
    }

    /** Every loan is reset, timed and checked on its way back, and waiters are few and strictly in order. */
    static PlainArena hooked(Crew crew) {
        return new PlainArena(
                crew,
                "hooked",
                Kind.HOOKED,
                settings -> settings.validateOnRelease(true)
                        .holdTiming(true)
                        .fairAfter(Duration.ZERO)
                        .maxWaiters(6));
    }

    /** Hung calls are written off, and leaked loans reclaimed. */
    static PlainArena hostile(Crew crew) {
        return new PlainArena(
                crew,
                "hostile",
                Kind.HOSTILE,
                settings -> settings.callTimeout(Duration.ofMillis(100))
                        .leakThreshold(Duration.ofMillis(100))
                        .reclaimLeaks(true));
    }

    @Override
    Pool<Item> pool() {
        return pool;
    }

    @Override
    int size() {
        return SIZE;
    }

    @Override
    int capacity() {
        return SIZE;
    }

    @Override
    Lease<Item> acquire(Duration timeout) throws InterruptedException {
        return pool.acquire(timeout);
    }

    @Override
    CompletableFuture<Lease<Item>> acquireAsync(Duration timeout) {
        return pool.acquireAsync(timeout);
    }

    @Override
    Lease<Item> acquireNumber(int number) throws InterruptedException {
        return pool.acquire(Crew.PATIENCE);
    }

    @Override
    void startCallers() {
        crew.startCallers(pool.name() + "-burst", 2, restAfterBurst, this::runBurst);
        crew.startCallers(pool.name(), 12, Duration.ofMillis(2), this::borrowAwkwardly);
        crew.startCallers(pool.name() + "-async", 2, Duration.ofMillis(2), this::useAsync);
    }

    @Override
    void sabotage() {
        int choice = Crew.below(8);
        if (choice == 0) {
            ledger.alive().stream().findAny().filter(pool::evict).ifPresent(item -> crew.countFault("evict"));
        } else if (choice == 1 && ledger.loansMayBeCutShort && pool.tryAcquire() != null) {
            crew.countFault("leak");
        } else if (choice == 2) {
            CompletableFuture<Void> use = pool.useAsync(item -> CompletableFuture.completedFuture(null));
            if (use.cancel(false)) {
                crew.countFault("cancel");
            }
        } else {
            super.sabotage();
        }
    }

    private void runBurst() throws InterruptedException {
        try {
            switch (Crew.below(8)) {
                case 0 -> laneBurst();
                case 1, 2 -> repeat(this::ticket);
                case 3 -> repeat(this::nested);
                case 4 -> repeat(this::use);
                default -> repeat(this::lease);
            }
        } catch (IllegalStateException ended) {
            // A thread that loses its core for long enough has its loan reclaimed.
            if (!ledger.loansMayBeCutShort) {
                throw ended;
            }
        }
    }

    /** Returns how many loans it made. */
    private interface Borrower {
        int borrow(long banned) throws InterruptedException;
    }

    private void repeat(Borrower borrower) throws InterruptedException {
        int made = 0;
        try {
            for (int turn = 0; turn < burst; turn++) {
                made += borrower.borrow(bannedBelow());
            }
        } finally {
            count(made);
        }
    }

    private int lease(long banned) throws InterruptedException {
        try (Lease<Item> lease = pool.acquire()) {
            touch(lease.get(), banned);
        }
        return 1;
    }

    private int nested(long banned) throws InterruptedException {
        try (Lease<Item> outer = pool.acquire();
                Lease<Item> inner = pool.tryAcquire()) {
            touch(outer.get(), banned);
            if (inner == null) {
                return 1;
            }
            touch(inner.get(), banned);
            return 2;
        }
    }

    private int use(long banned) throws InterruptedException {
        return pool.use(item -> {
            touch(item, banned);
            return 1;
        });
    }

    private int ticket(long banned) throws InterruptedException {
        long ticket = tickets.acquire();
        touch(tickets.get(ticket), banned);
        boolean ended = tickets.release(ticket) || ledger.loansMayBeCutShort;
        crew.verdict.require(ended && !tickets.release(ticket), Fault.WRONG_ENDING, "a ticket did not end once");
        return 1;
    }

    private void laneBurst() throws InterruptedException {
        try (Lane<Item> lane = pool.reserve(1)) {
            repeat(banned -> {
                lane.poll();
                long ticket = lane.tryAcquire();
                if (ticket == Tickets.NONE) {
                    return 0;
                }
                touch(lane.get(ticket), banned);
                crew.verdict.require(lane.release(ticket), Fault.WRONG_ENDING, "a lane's ticket ended nothing");
                return 1;
            });
        }
    }

    /** The work ends on another thread, and now and then fails, which destroys the resource. */
    private void useAsync() {
        long banned = bannedBelow();
        pool.useAsync(item -> CompletableFuture.runAsync(
                        () -> {
                            touch(item, banned);
                            count(1);
                            if (Crew.below(50) == 0) {
                                item.ban();
                                throw new ArithmeticException("A fault of the soak");
                            }
                        },
                        ForkJoinPool.commonPool()))
                .handle((nothing, failure) -> failure)
                .join();
    }
}
