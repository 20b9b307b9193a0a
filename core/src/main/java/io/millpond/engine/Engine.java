package io.millpond.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One pool: its parts, and the operations that manage it. The package comment says how the parts fit together. */
public final class Engine {
    /** Stands for {@code acquireTimeout}, which a fast path then need not load. */
    public static final long USUAL_TIMEOUT = -1;

    static final int CORES = Runtime.getRuntime().availableProcessors();

    public final Lender lender;
    public final TicketOffice tickets;
    public final Shutdown shutdown;

    final String name;
    final Settings settings;
    final Hooks hooks;
    final Observer observer;
    final Timeline timeline;

    // State and lending
    final Gate gate;
    final Slots slots;
    final Stock stock;
    final Returns returns;
    final Lanes lanes = new Lanes();

    // Waiting
    final Handoff handoff;
    final Alarms alarms;
    final Refusals refusals;
    final Courier deliveries;

    // Supply
    final Capacity capacity;
    final Creator creator;
    final Checker checker;
    final Destroyer destroyer;
    final Calls calls;
    final Workers workers;

    // Time and reports
    final Upkeep upkeep;
    final Sweeper sweeper;
    final Notices notices;
    final Tally tally = new Tally();

    private final AtomicInteger epoch = new AtomicInteger();

    /** Builds an engine, which must then be {@linkplain #start started}. A budget makes it one key of many. */
    public Engine(Settings settings, Hooks hooks, Observer observer, @Nullable Budget budget) {
        this.settings = settings;
        this.hooks = hooks;
        this.observer = observer;
        name = settings.name();
        timeline = settings.threads().keeper().attach(settings.threads().clock());
        gate = new Gate(this);
        slots = new Slots(this);
        lender = new Lender(this);
        lender.followGate();
        returns = new Returns(this);
        tickets = new TicketOffice(slots);
        stock = new Stock(this);
        Line line = new Line();
        handoff = new Handoff(this, line);
        alarms = new Alarms(this, line);
        refusals = new Refusals(this);
        deliveries = new Courier(this);
        capacity = new Capacity(this, budget);
        creator = new Creator(this);
        checker = new Checker(this);
        destroyer = new Destroyer(this);
        calls = new Calls(this);
        workers = new Workers(this, budget == null ? OwnThreads.WORKERS : budget.crew);
        upkeep = new Upkeep(this, timeline);
        sweeper = new Sweeper(this);
        notices = new Notices(this);
        shutdown = new Shutdown(this);
        OwnThreads.poolOpened();
    }

    /** Counts what a closed engine for the same key still has on loan against this one's maximum. */
    public void succeed(Engine earlier) {
        capacity.succeed(earlier.capacity);
    }

    /** Makes the initial resources. If too few can be made, it closes the pool and throws. */
    public void start() {
        upkeep.wake();
        boolean finished = !creator.isStarting() || upkeep.runUntil(() -> !creator.isStarting(), () -> false);
        if (finished && !creator.hasStartFailed()) {
            return;
        }
        Throwable cause = finished ? creator.initialFailure() : new InterruptedException();
        String message = "Pool " + name + " could not start: it made " + tally.get(Stat.CREATED) + " of "
                + settings.sizes().initial() + " resources";
        shutdown.seal(Reason.CLOSED);
        shutdown.awaitIdle();
        throw observer.exception(Refusal.UNAVAILABLE, message, cause);
    }

    /** Queues for a loan without blocking. The function runs on a worker, and turns the lent entry into the result. */
    public <L> CompletableFuture<L> await(long timeout, @Nullable Executor executor, Function<Entry, L> wrap) {
        return AsyncWaiter.start(this, timeout, executor, wrap);
    }

    public void resize(int minIdle, int max) {
        capacity.resize(minIdle, max);
        capacity.shedSurplus(Integer.MAX_VALUE);
        lanes.signal();
        upkeep.request();
    }

    public void refresh() {
        int current = epoch.incrementAndGet();
        for (int slot = slots.highest(); slot > 0; slot--) {
            Entry entry = slots.get(slot);
            if (entry.epoch - current < 0) {
                doom(entry, Reason.REFRESHED);
            }
        }
    }

    public void suspend() {
        gate.suspend();
    }

    public void resume() {
        gate.resume();
        upkeep.request();
    }

    /** Returns whether the resource was one of this pool's. */
    public boolean evict(Object resource) {
        for (int slot = slots.highest(); slot > 0; slot--) {
            Entry entry = slots.get(slot);
            if (entry.resource == resource && !entry.isDead()) {
                doom(entry, Reason.EVICTED);
                return true;
            }
        }
        return false;
    }

    public Census census() {
        return Census.of(this);
    }

    public List<Holding> holdings() {
        List<Holding> holdings = new ArrayList<>();
        long now = now();
        for (int slot = 1; slot <= slots.highest(); slot++) {
            Entry entry = slots.get(slot);
            long activity = entry.activity();
            if (Entry.isOnLoan(activity)) {
                holdings.add(Holding.of(entry, activity, now));
            }
        }
        return holdings;
    }

    public long timeout() {
        return settings.waiting().timeout();
    }

    /** Returns the timeout that a caller asked for, which may be {@link #USUAL_TIMEOUT}. */
    public long timeout(long asked) {
        return asked == USUAL_TIMEOUT ? timeout() : asked;
    }

    public String name() {
        return name;
    }

    public boolean isClosed() {
        return gate.isClosed();
    }

    public long now() {
        return timeline.now();
    }

    int epoch() {
        return epoch.get();
    }

    /** Whether an upkeep round might find a waiter a resource. */
    boolean canSupply() {
        return !capacity.isFull() || stock.reserve.staleCount() > 0;
    }

    /** Has an entry destroyed: now if it is free, or else when it comes back. */
    void doom(Entry entry, Reason reason) {
        switch (entry.doom(reason)) {
            case HELD -> destroyer.retire(entry);
            case AT_RISK -> {
                stock.watchlist.add(entry);
                upkeep.request();
            }
            case LATER -> lanes.signal();
        }
    }

    void doomAll(Reason reason) {
        for (int slot = slots.highest(); slot > 0; slot--) {
            doom(slots.get(slot), reason);
        }
        upkeep.request();
    }
}
