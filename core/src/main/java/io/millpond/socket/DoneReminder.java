package io.millpond.socket;

import java.lang.System.Logger.Level;
import java.util.concurrent.atomic.AtomicLong;

/** Warns once if a pool's borrowers never call {@link PooledSocket#done()}, which turns pooling off without an error. */
final class DoneReminder {
    static final int PATIENCE = 10;

    private final String poolName;
    private final AtomicLong unmarked = new AtomicLong();

    /** Written once, so that loans share no write. */
    private volatile boolean everMarked;

    DoneReminder(String poolName) {
        this.poolName = poolName;
    }

    void loanEnded(boolean marked) {
        if (everMarked) {
            return;
        }
        if (marked) {
            everMarked = true;
        } else if (unmarked.incrementAndGet() == PATIENCE) {
            System.getLogger(SocketPool.class.getName())
                    .log(
                            Level.WARNING,
                            "Pool " + poolName + " has reused no connection: " + PATIENCE + " loans ended and none"
                                    + " was marked. Call PooledSocket.done() after the last read or write, or use use().");
        }
    }
}
