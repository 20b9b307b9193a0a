package io.millpond.engine;

import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The total that a keyed pool's engines share.
 *
 * <p>A key that needs room when there is none goes <em>hungry</em>, and adds one to the donations wanted. Another key
 * donates by retiring a resource, and each place that comes free goes straight to a hungry key. Only upkeep rounds take
 * the lock; a release reads the two volatile fields.
 */
public final class Budget {
    final Places places;

    /** Keeps this pool's bursts out of other pools' way. */
    final Executor crew = OwnThreads.newCrew();

    private final int total;
    private final AtomicInteger donationsWanted = new AtomicInteger();

    /** The hungry key whose callers have waited longest, as far as is known. */
    private volatile @Nullable Share neediest;

    private final Set<Share> hungry = new LinkedHashSet<>();

    /** Keys that hold places, the one least recently asked to donate first. */
    private final Set<Share> holders = new LinkedHashSet<>();

    private volatile int used;

    public Budget(int total, int maxWaiters) {
        this.total = total;
        places = new Places(maxWaiters);
    }

    /** Lets a key's creates take at most half the free places, so that hung ones leave room for other keys. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // Written under the lock.
    synchronized boolean tryTake(Share share, int creating) {
        if (share.granted) {
            share.granted = false;
            return true;
        }
        if (total - used <= creating) {
            return false;
        }
        used++;
        hold(share);
        return true;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Written under the lock.
    void giveBack(Share share) {
        Share heir;
        synchronized (this) {
            share.held--;
            if (share.held == 0) {
                holders.remove(share);
            }
            heir = neediest;
            if (heir == null) {
                used--;
                return;
            }
            stopHunger(heir);
            hold(heir);
            heir.granted = true;
        }
        heir.engine.upkeep.request();
    }

    /** Lists a key as hungry. False means that it can have a place now. */
    synchronized boolean join(Share share, boolean askAgain) {
        if (share.granted || used < total) {
            return false;
        }
        if (hungry.add(share) || askAgain) {
            donationsWanted.accumulateAndGet(hungry.size(), (wanted, most) -> Math.min(wanted + 1, most));
        }
        Share rival = neediest;
        if (rival == null || share.longestWait() > rival.longestWait()) {
            neediest = share;
        }
        return true;
    }

    void leave(Share share) {
        boolean unused;
        synchronized (this) {
            stopHunger(share);
            unused = share.granted;
            share.granted = false;
        }
        if (unused) {
            giveBack(share);
        }
    }

    /** The key that a donation would help, or null if none is wanted. */
    @Nullable
    Share claimant() {
        return donationsWanted.get() > 0 ? neediest : null;
    }

    boolean tryPledge() {
        return donationsWanted.getAndUpdate(wanted -> Math.max(0, wanted - 1)) > 0;
    }

    synchronized int holderCount() {
        return holders.size();
    }

    synchronized @Nullable Share nextHolder() {
        Iterator<Share> oldestFirst = holders.iterator();
        if (!oldestFirst.hasNext()) {
            return null;
        }
        Share next = oldestFirst.next();
        oldestFirst.remove();
        holders.add(next);
        return next;
    }

    private void hold(Share share) {
        share.held++;
        holders.add(share);
    }

    private void stopHunger(Share share) {
        hungry.remove(share);
        donationsWanted.accumulateAndGet(hungry.size(), Math::min);
        if (neediest == share) {
            neediest = hungry.isEmpty() ? null : hungry.iterator().next();
        }
    }

    @Override
    public String toString() {
        return used + " of " + total;
    }
}
