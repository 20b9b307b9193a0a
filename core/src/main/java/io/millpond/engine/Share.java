package io.millpond.engine;

import org.jspecify.annotations.Nullable;

/** One key's dealings with the {@link Budget}. */
final class Share {
    /** Moving a place costs a destroy and a create, so a key with waiters yields only to one that is this far behind. */
    private static final long FAIR_MARGIN = 10 * Time.MILLISECOND;

    /** After this, a pledged donation may be stuck in a slow destroy. */
    private static final long ASK_AGAIN_AFTER = 250 * Time.MILLISECOND;

    private static final long PROMISE_LASTS = 100 * Time.MILLISECOND;
    private static final int KEYS_PER_SEARCH = 256;

    private record Promise(Entry entry, long loans, long until) {}

    final Engine engine;
    final Budget budget;

    private volatile @Nullable Promise promise;

    // Guarded by the budget's lock.
    int held;
    boolean granted;

    // Only this key's upkeep rounds use these.
    private boolean asking;
    private long askedAt;

    Share(Engine engine, Budget budget) {
        this.engine = engine;
        this.budget = budget;
    }

    long longestWait() {
        return engine.handoff.longestWait();
    }

    boolean isContested() {
        return budget.claimant() != null;
    }

    /** Pledges one of this key's places if another key has a better claim to it. */
    boolean tryYield(Entry entry) {
        Share claimant = budget.claimant();
        if (claimant == null || claimant == this || isPromised(entry)) {
            return false;
        }
        long ownWait = longestWait();
        return (ownWait < 0 || claimant.longestWait() - ownWait > FAIR_MARGIN) && budget.tryPledge();
    }

    /** Keeps a new entry for a caller that missed and will be back, or two such keys would take it from each other. */
    void promise(Entry entry, long now) {
        promise = new Promise(entry, entry.loans(), now + PROMISE_LASTS);
    }

    private boolean isPromised(Entry entry) {
        Promise made = promise;
        return made != null && made.entry == entry && made.loans == entry.loans() && engine.now() < made.until;
    }

    long seek(boolean needed, long now) {
        if (!needed) {
            if (asking) {
                asking = false;
                budget.leave(this);
            }
            return Time.NEVER;
        }
        boolean again = asking && now - askedAt >= ASK_AGAIN_AFTER;
        boolean isNews = again || !asking;
        if (isNews) {
            askedAt = now;
        }
        asking = true;
        if (!budget.join(this, again)) {
            return now;
        }
        // One key's search serves all the hungry ones, so the rest look in less often.
        boolean leads = budget.claimant() == this;
        if (leads || isNews) {
            searchForIdle();
        }
        return now + (leads ? 1 : 10) * Time.MILLISECOND;
    }

    /** A key found with nothing free has been polled, so its next release looks at the budget. */
    private void searchForIdle() {
        int keys = Math.min(KEYS_PER_SEARCH, budget.holderCount());
        for (int asked = 0; asked < keys && isContested(); asked++) {
            Share donor = budget.nextHolder();
            if (donor != null && donor != this && donor.longestWait() < 0) {
                donor.donateIdle();
            }
        }
    }

    private void donateIdle() {
        Entry entry = engine.stock.takeAny(false);
        if (entry != null && !engine.capacity.retireIfUnwanted(entry)) {
            engine.returns.restUnchecked(entry);
        }
    }
}
