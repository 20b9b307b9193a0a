package io.millpond.engine;

import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Validates idle resources on workers: for waiters first, then for keepalive. Only upkeep rounds drive it. */
final class Checker {
    private static final int MOST_AT_ONCE = 16;
    private static final int MOST_FOR_KEEPALIVE = 8;
    private static final int MOST_SKIPPED_PER_ROUND = 256;

    private final Engine engine;
    private final Queue<Entry> dueForKeepalive = new ArrayDeque<>(0);

    Checker(Engine engine) {
        this.engine = engine;
    }

    /** About how many idle resources are one check away from a waiter. Anyone may ask. */
    int backlog() {
        return engine.stock.reserve.staleCount() + running();
    }

    /** How many waiters no check is about to serve. */
    int uncoveredWaiters(long now) {
        int prompt = engine.calls.prompt(Hook.VALIDATE, now);
        int nextUp = prompt > 0 ? engine.stock.reserve.staleCount() : 0;
        return engine.handoff.waiting() - prompt - nextUp;
    }

    /** Notes that a held entry passed a check. Lock-free. */
    void notePass(Entry entry) {
        if (!entry.proven) {
            entry.proven = true;
            engine.creator.firstCheckPassed();
        }
    }

    boolean isDueForKeepalive(Entry entry, long now) {
        return now - entry.aliveAt >= engine.settings.checks().keepalive();
    }

    void scheduleKeepalive(Entry entry) {
        if (!entry.awaitingKeepalive) {
            entry.awaitingKeepalive = true;
            dueForKeepalive.add(entry);
        }
    }

    /** Starts the checks that are due, and returns when to be called again. */
    long dispatch(long now) {
        while (running() < MOST_AT_ONCE
                && engine.gate.isLending()
                && engine.handoff.waiting() > engine.calls.prompt(Hook.VALIDATE, now)) {
            Entry entry = engine.stock.reserve.takeStale(false);
            if (entry == null) {
                break;
            }
            start(entry, now);
        }
        return dispatchKeepalive(now);
    }

    /** Leaves most idle resources alone at any one time, for callers that cannot wait. */
    private long dispatchKeepalive(long now) {
        int share = Math.max(1, engine.capacity.live() / 4);
        for (int seen = 0; seen < MOST_SKIPPED_PER_ROUND; seen++) {
            if (dueForKeepalive.isEmpty()
                    || running() >= MOST_FOR_KEEPALIVE
                    || engine.calls.prompt(Hook.VALIDATE, now) >= share) {
                return Time.NEVER;
            }
            Entry entry = dueForKeepalive.remove();
            entry.awaitingKeepalive = false;
            if (isDueForKeepalive(entry, now) && entry.tryHoldUnused(entry.seenActivity)) {
                engine.stock.reserve.forget(entry);
                start(entry, now);
            }
        }
        return now;
    }

    private void start(Entry entry, long now) {
        entry.checking = true;
        engine.calls.start(new Check(engine, entry, now));
    }

    private int running() {
        return engine.calls.running(Hook.VALIDATE);
    }

    private static final class Check extends Call {
        private final Entry entry;
        private final Object resource;
        private boolean passed;
        private @Nullable Throwable thrown;

        Check(Engine engine, Entry entry, long now) {
            super(engine, Hook.VALIDATE, now);
            this.entry = entry;
            resource = Objects.requireNonNull(entry.resource);
        }

        @Override
        boolean perform() {
            try {
                passed = !writtenOff && !entry.isDoomed() && engine.hooks.validate(resource);
            } catch (Throwable failure) {
                thrown = failure;
                engine.notices.failed(Hook.VALIDATE, failure);
            }
            return true;
        }

        @Override
        void conclude(long now) {
            entry.checking = false;
            if (passed) {
                engine.checker.notePass(entry);
            } else if (!entry.proven
                    && !entry.isDoomed()
                    && engine.settings.checks().onEveryLoan()) {
                engine.creator.firstCheckFailed(thrown, now);
            }
            if (entry.isDoomed()) {
                engine.destroyer.retire(entry);
            } else if (!passed || overdue) {
                engine.destroyer.retire(entry, overdue ? Reason.HUNG : Reason.FAILED_CHECK);
            } else if (!engine.capacity.retireIfUnwanted(entry)) {
                entry.aliveAt = now;
                passOn();
            }
        }

        /** It rests rather than queues, so that a check does not make it look needed. */
        private void passOn() {
            if (!engine.handoff.give(entry)) {
                engine.stock.rest(entry, engine.settings.checks().onEveryLoan());
                engine.handoff.pump();
            }
            engine.sweeper.stir();
        }

        /** Closing a connection is often the only thing that ends a hung read, so the destroy does not wait. */
        @Override
        void writeOff(long now) {
            engine.destroyer.retire(entry, Reason.HUNG);
        }
    }
}
