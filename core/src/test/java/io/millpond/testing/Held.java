package io.millpond.testing;

import io.millpond.Lease;
import io.millpond.Tickets;
import java.util.function.Supplier;

/** A loan of any form. It counts as a user of its resource until the test first tries to end it. */
public final class Held {
    public final Resource resource;

    private final Supplier<Resource> get;
    private final Runnable release;
    private final Runnable invalidate;
    private boolean using = true;

    private Held(Supplier<Resource> get, Runnable release, Runnable invalidate) {
        this.get = get;
        this.release = release;
        this.invalidate = invalidate;
        resource = get.get();
        resource.enter();
    }

    /** Returns null for no lease. */
    public static Held of(Lease<Resource> lease) {
        return lease == null ? null : new Held(lease::get, lease::close, lease::invalidate);
    }

    /** Returns null for no ticket. */
    public static Held of(Tickets<Resource> tickets, long ticket) {
        return ticket == Tickets.NONE
                ? null
                : new Held(() -> tickets.get(ticket), () -> tickets.release(ticket), () -> tickets.invalidate(ticket));
    }

    /** Asks the pool for the resource again. */
    public Resource get() {
        return get.get();
    }

    public void release() {
        stopUsing();
        release.run();
    }

    public void invalidate() {
        stopUsing();
        invalidate.run();
    }

    private synchronized void stopUsing() {
        if (using) {
            using = false;
            resource.exit();
        }
    }
}
