package io.millpond;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.Map;
import org.agrona.concurrent.NanoClock;
import org.jspecify.annotations.Nullable;

/** Writes a pool's events to the log. Each kind of trouble, leaks aside, warns once a minute; the rest is debug. */
final class PoolLog implements PoolListener {
    private static final Logger LOGGER = System.getLogger("io.millpond");
    private static final long QUIET_NANOS = 60_000_000_000L;

    private final NanoClock clock;
    private final Map<String, Long> warnedAt = new HashMap<>();
    private volatile boolean warnedOfOutage;

    PoolLog(NanoClock clock) {
        this.clock = clock;
    }

    static void watcherFailed(Throwable failure) {
        LOGGER.log(Level.WARNING, "A pool registry carried on after its watcher threw", failure);
    }

    void status(PoolStats stats) {
        LOGGER.log(Level.INFO, "Pool " + stats);
    }

    void reclaimed(String pool, Loan loan) {
        log(Level.INFO, pool, "ended the loan to thread " + loan.holder() + " and is replacing its resource", null);
    }

    @Override
    public void onCreateFailed(String pool, Throwable failure) {
        log(Level.DEBUG, pool, "failed to create a resource", failure);
    }

    @Override
    public void onHookFailed(String pool, String hook, Throwable failure) {
        log(levelFor(hook + " threw"), pool, "carried on after its " + hook + " threw", failure);
    }

    @Override
    public void onHung(String pool, String hook) {
        log(levelFor(hook + " hung"), pool, "interrupted a " + hook + " call that outlived callTimeout", null);
    }

    @Override
    public void onLeak(String pool, Loan loan) {
        String advice = loan.origin().isPresent() ? "" : "; leakTracing shows where it was acquired";
        String message = "may have a leak: thread " + loan.holder() + " has held a resource for "
                + loan.heldFor().toMillis() + " ms" + advice;
        log(Level.WARNING, pool, message, loan.origin().orElse(null));
    }

    @Override
    public void onLow(String pool, PoolStats stats) {
        log(levelFor("low"), pool, "is running low: " + stats, null);
    }

    @Override
    public void onDown(String pool, Throwable failure) {
        Level level = levelFor("down");
        if (level == Level.WARNING) {
            warnedOfOutage = true;
        }
        log(level, pool, "cannot create resources", failure);
    }

    @Override
    public void onRecovered(String pool) {
        log(warnedOfOutage ? Level.INFO : Level.DEBUG, pool, "can create resources again", null);
        warnedOfOutage = false;
    }

    private synchronized Level levelFor(String trouble) {
        long now = clock.nanoTime();
        Long last = warnedAt.get(trouble);
        if (last != null && now - last < QUIET_NANOS) {
            return Level.DEBUG;
        }
        warnedAt.put(trouble, now);
        return Level.WARNING;
    }

    private static void log(Level level, String pool, String message, @Nullable Throwable cause) {
        if (LOGGER.isLoggable(level)) {
            LOGGER.log(level, "Pool " + pool + " " + Text.oneLine(message), cause);
        }
    }
}
