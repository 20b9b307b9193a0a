package io.millpond.stress.model;

import static io.millpond.stress.model.Rules.TICK;
import static io.millpond.stress.model.Rules.withSlack;

import io.millpond.PoolClosedException;
import io.millpond.PoolOverloadedException;
import io.millpond.PoolStats;
import io.millpond.PoolTimeoutException;
import io.millpond.PoolUnavailableException;
import io.millpond.stress.rig.Fault;
import io.millpond.stress.rig.Handle;
import io.millpond.stress.rig.Item;
import io.millpond.stress.rig.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * What a pool should do, as lists and counters. It hears of every hook call, loan and refusal, and judges each. Where
 * the promises leave the pool a choice, such as which free resource to lend, it accepts any and follows along.
 */
final class Reference {
    /** What is known about a resource that exists. */
    static final class Resource {
        long bornAt;
        long usedAt;
        long workedAt;
        boolean lent;
        boolean banned;
    }

    /** A loan, live or ended. */
    static final class Loan {
        Handle handle;
        Item item;
        long since;
        long until = -1;
        boolean inLane;

        boolean isLive() {
            return until < 0;
        }
    }

    /** A caller, from its arrival until it is answered. */
    static final class Caller {
        long deadline;
        boolean mayWait;
        boolean atLimit;
        boolean overLimit;

        /** The clock moves by ticks, so its deadline can come in the same step as the next create. */
        boolean dueWithinBackOff;
    }

    final List<Loan> loans = new ArrayList<>();
    int maxSize;
    int minIdle;
    int laneSize;
    boolean suspended;
    boolean closed;
    boolean backEndDown;

    private final Rules rules;
    private final Verdict verdict;
    private final LongSupplier clock;
    private final Map<Item, Resource> resources = new LinkedHashMap<>();
    private final List<Caller> line = new ArrayList<>();
    private int seated;
    private int seatsInLine;
    private long seatWaitedAt;
    private long changedAt;
    private long createFailedAt = -TICK;
    private boolean createsFailing;
    private boolean checksFailedOnLoan;
    private long created;
    private long createFailures;
    private long timeouts;
    private long refusals;

    Reference(Rules rules, Verdict verdict, LongSupplier clock) {
        this.rules = rules;
        this.verdict = verdict;
        this.clock = clock;
        maxSize = rules.maxSize();
        minIdle = rules.minIdle();
    }

    /** Notes that the user did something, after which the pool's size may take a while to come to rest. */
    void touch() {
        changedAt = now();
    }

    List<Item> items() {
        return List.copyOf(resources.keySet());
    }

    List<Loan> liveLoans() {
        return loans.stream().filter(Loan::isLive).toList();
    }

    /** Whether a caller that cannot wait should get a resource. */
    boolean hasFree() {
        return !suspended && !closed && free() > 0;
    }

    boolean hasBroken() {
        return resources.keySet().stream().anyMatch(item -> item.broken);
    }

    /** Whether a caller is refused should the pool turn out to be empty, its last resources failing their checks. */
    boolean wouldFailFast() {
        return rules.failFast() && createsFailing;
    }

    boolean laneHasFree() {
        return !suspended && seated > 0;
    }

    // Hooks

    void created(Item item) {
        verdict.require(resources.size() < maxSize, Fault.OVER_MAXIMUM, "made a resource in a full pool");
        verdict.require(!closed, Fault.FORBIDDEN_LOAN, "made a resource in a closed pool");
        Resource resource = new Resource();
        resource.bornAt = now();
        resource.usedAt = now();
        resource.workedAt = now();
        resources.put(item, resource);
        created++;
        createsFailing = false;
    }

    void createFailed() {
        createFailures++;
        createsFailing = true;
        createFailedAt = now();
    }

    void checked(Item item, boolean passed) {
        resources.get(item).workedAt = now();
        resources.get(item).banned |= !passed;
        if (!passed && rules.validateAfterIdle() == 0) {
            // The pool backs off if it was a new resource, or it would create and destroy without end.
            createFailedAt = now();
            checksFailedOnLoan = true;
        }
    }

    void destroyed(Item item) {
        Resource resource = resources.remove(item);
        for (Loan loan : liveLoans()) {
            if (loan.item == item) {
                verdict.require(mayReclaim(loan), Fault.WRONG_DESTROY, item + " was destroyed on loan");
                loan.until = now();
                resource.banned = true;
                touch();
            }
        }
        boolean hasCause = isFull() || mayRetire(resource, resources.size() >= minIdle);
        verdict.require(hasCause, Fault.WRONG_DESTROY, item + " was destroyed for no reason");
    }

    private boolean mayRetire(Resource resource, boolean surplus) {
        return resource.banned
                || now() - resource.bornAt >= rules.maxLifetime() * 4 / 5
                || (surplus && now() - resource.usedAt >= rules.idleTimeout());
    }

    private boolean mayReclaim(Loan loan) {
        return rules.reclaimLeaks() && now() - loan.since >= rules.leakThreshold();
    }

    /** The pool stops counting a resource before the model hears of its destroy. */
    private boolean mayBeOnItsWayOut(Item item) {
        return mayRetire(resources.get(item), true)
                || liveLoans().stream().anyMatch(loan -> loan.item == item && mayReclaim(loan));
    }

    void ban(Item item) {
        resources.get(item).banned = true;
    }

    // Callers

    Caller arrive(long timeout) {
        Caller caller = new Caller();
        caller.deadline = now() + timeout;
        caller.mayWait = timeout > 0;
        caller.atLimit = caller.mayWait && line.size() >= rules.maxWaiters();
        caller.overLimit = caller.atLimit && !hasFree();
        caller.dueWithinBackOff = timeout <= TICK && !canCreate();
        line.add(caller);
        return caller;
    }

    void leave(Caller caller) {
        line.remove(caller);
    }

    Loan served(Caller caller, Handle handle) {
        verdict.require(!suspended && !closed, Fault.FORBIDDEN_LOAN, "lent while suspended or closed");
        verdict.require(!caller.overLimit, Fault.WRONG_REFUSAL, "admitted a waiter beyond maxWaiters");
        verdict.require(line.get(0) == caller, Fault.OVERTOOK, "served a caller out of turn");
        leave(caller);
        Loan loan = lent(handle);
        boolean overdue = now() - resources.get(loan.item).workedAt > rules.validateAfterIdle();
        verdict.require(!(caller.mayWait && overdue), Fault.FORBIDDEN_LOAN, loan.item + " was lent unchecked");
        return loan;
    }

    Loan lent(Handle handle) {
        Loan loan = new Loan();
        loan.handle = handle;
        loan.item = handle.get().get();
        loan.since = now();
        loan.item.enter();
        Resource resource = resources.get(loan.item);
        verdict.require(!resource.banned, Fault.FORBIDDEN_LOAN, loan.item + " was lent after it was ruled out");
        resource.lent = true;
        loans.add(loan);
        touch();
        return loan;
    }

    void refused(Caller caller, Throwable refusal) {
        leave(caller);
        boolean hasCause = false;
        if (refusal instanceof PoolClosedException) {
            hasCause = closed;
        } else if (refusal instanceof PoolTimeoutException) {
            timeouts++;
            hasCause = !closed && !caller.overLimit && now() == caller.deadline;
            verdict.require(
                    (refusal.getCause() != null) == createsFailing || isFull() || checksFailedOnLoan,
                    Fault.WRONG_REFUSAL,
                    "a timeout's cause is not the latest failure to create");
        } else if (refusal instanceof PoolOverloadedException) {
            refusals++;
            // A caller has to wait after all if the free resources fail their checks.
            hasCause = caller.overLimit || (caller.atLimit && hasBroken());
        } else if (refusal instanceof PoolUnavailableException) {
            refusals++;
            hasCause = wouldFailFast() && resources.keySet().stream().allMatch(this::mayBeOnItsWayOut);
        }
        verdict.require(hasCause, Fault.WRONG_REFUSAL, refusal.toString());
    }

    /** The holder is about to end a live loan. */
    void ending(Loan loan, boolean destroy) {
        Resource resource = resources.get(loan.item);
        resource.lent = false;
        resource.banned |= destroy;
        resource.usedAt = now();
        resource.workedAt = now();
        loan.until = now();
        loan.item.leave();
    }

    // At rest

    /** Checks a pool whose housekeeper has nothing left to do, and whose lane has been polled. */
    void compare(PoolStats stats, int loansListed) {
        // Which resources sit in the lane is the pool's choice, and shows only here.
        seated = stats.reserved();
        seatsInLine = stats.waiting() - line.size();
        if (seatsInLine > 0) {
            seatWaitedAt = now();
        }
        long inLane =
                liveLoans().stream().filter(loan -> loan.inLane && laneSize > 0).count();
        verdict.require(seatsInLine >= 0 && seated + seatsInLine <= laneSize, Fault.WRONG_COUNT, "waiting or reserved");
        if (!suspended && !closed && laneSize <= maxSize && !wouldFailFast()) {
            verdict.require(seated + seatsInLine + inLane >= laneSize, Fault.LOST, "a lane has lost a seat");
        }
        createsFailing &= !isFull();
        compareCounts(stats, loansListed);
        checkLine();
        resources.forEach(this::checkResource);
        checkSize();
        checkLoans(stats);
    }

    private void compareCounts(PoolStats stats, int loansListed) {
        count("total", resources.size(), stats.total());
        count("active", liveLoans().size(), stats.active());
        count("the number of loans listed", liveLoans().size(), loansListed);
        count("idle", free(), stats.idle());
        count("acquired", loans.size(), stats.acquired());
        count("created", created, stats.created());
        count("destroyed", created - resources.size(), stats.destroyed());
        count("createFailures", createFailures, stats.createFailures());
        count("timeouts", timeouts, stats.timeouts());
        count("refusals", refusals, stats.refusals());
        count("maxSize", maxSize, stats.maxSize());
    }

    private void checkLine() {
        if (line.size() + seatsInLine > 0) {
            verdict.require(!closed, Fault.SLEPT, "a waiter outlived the shutdown");
            verdict.require(!couldServe(), Fault.SLEPT, "a caller waits beside a free resource or place");
            verdict.require(
                    suspended || !(wouldFailFast() && resources.isEmpty()),
                    Fault.WRONG_REFUSAL,
                    "a caller waits in spite of failFast");
        }
        for (Caller caller : line) {
            verdict.require(now() < caller.deadline, Fault.WRONG_REFUSAL, "a caller waits past its deadline");
            verdict.require(!caller.overLimit, Fault.WRONG_REFUSAL, "a caller waits beyond maxWaiters");
        }
    }

    /** Whether a waiter would be served without delay. */
    boolean couldServe() {
        return hasFree() || (!suspended && !isFull() && canCreate());
    }

    private void checkResource(Item item, Resource resource) {
        if (!resource.lent) {
            verdict.require(!resource.banned, Fault.LOST, item + " was ruled out but lives on");
            long age = now() - resource.bornAt;
            verdict.require(age <= rules.maxLifetime() * 9 / 8 + TICK, Fault.LOST, item + " outlived maxLifetime");
            // A lane's seats go for their checks one at a time, each once the last has been refilled.
            boolean overdue = now() - Math.max(resource.workedAt, seatWaitedAt) > withSlack(rules.keepalive());
            verdict.require(!overdue, Fault.LOST, item + " missed its keepalive");
        }
    }

    private void checkSize() {
        verdict.require(resources.size() <= maxSize || free() == 0, Fault.OVER_MAXIMUM, "a surplus is still idle");
        if (created > 0 && !suspended && !closed && canCreate() && rules.initialSize() > 0) {
            verdict.require(resources.size() >= minIdle, Fault.LOST, "the pool has not refilled");
        }
        if (now() - changedAt > 2 * withSlack(rules.idleTimeout())) {
            verdict.require(free() <= minIdle, Fault.LOST, "the pool has not shrunk");
        }
    }

    private void checkLoans(PoolStats stats) {
        long mayBeLeaks = 0;
        long mustBeLeaks = 0;
        for (Loan loan : loans) {
            long held = (loan.isLive() ? now() : loan.until) - loan.since;
            mayBeLeaks += held >= rules.leakThreshold() ? 1 : 0;
            mustBeLeaks += held > withSlack(rules.leakThreshold()) ? 1 : 0;
            Item expected = loan.isLive() ? loan.item : null;
            // Asking an ended loan costs an exception, so only the recent ones are asked.
            if (loan.isLive() || loan.until == now()) {
                verdict.require(loan.handle.item() == expected, Fault.WRONG_ENDING, "get should give " + expected);
            }
        }
        verdict.require(mustBeLeaks <= stats.leaks() && stats.leaks() <= mayBeLeaks, Fault.WRONG_COUNT, "leaks");
    }

    private void count(String what, long expected, long actual) {
        verdict.requireEqual(expected, actual, Fault.WRONG_COUNT, what);
    }

    private boolean canCreate() {
        return !backEndDown && now() - createFailedAt >= TICK;
    }

    private boolean isFull() {
        return resources.size() >= maxSize;
    }

    private int free() {
        return resources.size() - liveLoans().size() - seated;
    }

    private long now() {
        return clock.getAsLong();
    }
}
