package io.millpond.engine;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A snapshot of one or more engines. Entries are read one by one, so it costs time in proportion to their number. */
public final class Census {
    public static final Census EMPTY =
            new Census(new long[Tally.FIGURES], Timing.Sample.EMPTY, Timing.Sample.EMPTY, null, false, false);

    private final long[] figures;
    private final Timing.Sample waits;
    private final Timing.Sample holds;
    private final @Nullable Throwable createFailure;
    private final boolean suspended;
    private final boolean closed;

    private Census(
            long[] figures,
            Timing.Sample waits,
            Timing.Sample holds,
            @Nullable Throwable createFailure,
            boolean suspended,
            boolean closed) {
        this.figures = figures;
        this.waits = waits;
        this.holds = holds;
        this.createFailure = createFailure;
        this.suspended = suspended;
        this.closed = closed;
    }

    static Census of(Engine engine) {
        long[] figures = engine.tally.copy();
        for (int slot = engine.slots.highest(); slot > 0; slot--) {
            Entry entry = engine.slots.get(slot);
            figures[Tally.indexOf(Stat.ACQUIRED)] += entry.loans();
            if (!entry.isDead()) {
                figures[Tally.indexOf(useOf(entry))]++;
            }
        }
        figures[Tally.indexOf(Stat.WAITING)] = engine.handoff.waiting();
        figures[Tally.indexOf(Stat.CREATING)] = engine.calls.running(Hook.CREATE);
        figures[Tally.indexOf(Stat.DESTROYING)] = engine.destroyer.pending();
        figures[Tally.indexOf(Stat.MAX_SIZE)] = engine.capacity.max();
        figures[Tally.indexOf(Stat.MIN_IDLE)] = engine.capacity.minIdle();
        return new Census(
                figures,
                engine.tally.waits.sample(),
                engine.tally.holds.sample(),
                engine.creator.failure(),
                engine.gate.isSuspended(),
                engine.gate.isClosed());
    }

    private static Stat useOf(Entry entry) {
        if (entry.isAvailable() || entry.checking) {
            return Stat.IDLE;
        }
        return entry.isSeated() && !Entry.isOnLoan(entry.activity()) ? Stat.RESERVED : Stat.ACTIVE;
    }

    /** Adds another engine's figures to these. */
    public Census plus(Census other) {
        long[] sums = new long[Tally.FIGURES];
        Arrays.setAll(sums, index -> figures[index] + other.figures[index]);
        Throwable failure = createFailure != null || other.closed ? createFailure : other.createFailure;
        return new Census(sums, waits.plus(other.waits), holds.plus(other.holds), failure, suspended, closed);
    }

    /** What is worth keeping of an engine that has ended. */
    public Census countersOnly() {
        long[] counters = figures.clone();
        for (Stat stat : Stat.values()) {
            if (!stat.isCounter()) {
                counters[Tally.indexOf(stat)] = 0;
            }
        }
        return new Census(counters, waits, holds, null, false, false);
    }

    public Census with(Stat stat, long figure) {
        long[] changed = figures.clone();
        changed[Tally.indexOf(stat)] = figure;
        return new Census(changed, waits, holds, createFailure, suspended, closed);
    }

    /** Gives a sum the state of its group. */
    public Census inState(boolean groupSuspended, boolean groupClosed) {
        return new Census(figures, waits, holds, createFailure, groupSuspended, groupClosed);
    }

    public long get(Stat stat) {
        return figures[Tally.indexOf(stat)];
    }

    public long destroyed(Reason reason) {
        return figures[Tally.indexOf(reason)];
    }

    public long destroyed() {
        return Arrays.stream(figures, Tally.STATS, Tally.FIGURES).sum();
    }

    public Timing.Sample waits() {
        return waits;
    }

    public Timing.Sample holds() {
        return holds;
    }

    public @Nullable Throwable createFailure() {
        return createFailure;
    }

    public boolean isSuspended() {
        return suspended;
    }

    public boolean isClosed() {
        return closed;
    }
}
