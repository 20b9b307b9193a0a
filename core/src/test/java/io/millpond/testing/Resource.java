package io.millpond.testing;

import java.util.concurrent.atomic.AtomicInteger;

/** A fake resource that tells its back end when it has two users at once. */
public final class Resource {
    /** Part of every resource's text, which a pool must never print. */
    public static final String SECRET = "marker-secret";

    /** Counts from 1, in the order in which the creates began. */
    public final int id;

    public final Object key;

    final AtomicInteger destroys = new AtomicInteger();
    final AtomicInteger checks = new AtomicInteger();
    final AtomicInteger resets = new AtomicInteger();

    private final BackEnd backEnd;
    private final AtomicInteger users = new AtomicInteger();
    private volatile boolean broken;

    Resource(BackEnd backEnd, int id, Object key) {
        this.backEnd = backEnd;
        this.id = id;
        this.key = key;
    }

    /** Begins a use by a borrower or a hook. */
    public void enter() {
        if (users.incrementAndGet() != 1) {
            backEnd.violation("Resource " + id + " had two users at once");
        }
    }

    public void exit() {
        users.decrementAndGet();
    }

    /** Makes every later check fail. */
    public void breakDown() {
        broken = true;
    }

    public boolean isBroken() {
        return broken;
    }

    /** Whether the destroy hook has been called. */
    public boolean isDestroyed() {
        return destroys.get() > 0;
    }

    public int checks() {
        return checks.get();
    }

    public int resets() {
        return resets.get();
    }

    @Override
    public String toString() {
        return "resource " + id + " (" + SECRET + ")";
    }
}
