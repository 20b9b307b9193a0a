package io.millpond.jdbc;

import io.millpond.Lease;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import org.jspecify.annotations.Nullable;

/**
 * One borrower's time with a connection: whether it has ended, what is still going on, and what was changed.
 *
 * <p>All of that lives here and not in the session, so a stale guard can only ever reach its own, ended loan. One word,
 * {@code top}, orders every race. Starting an activity pushes onto it by CAS, and ending the loan swaps in {@code
 * ENDED}. So either the activity is refused, or the one thread that ends the loan sees it: an open statement is then
 * closed, and a call still in progress has the connection destroyed.
 */
abstract class ConnectionLoan {
    private static final VarHandle TOP = Activity.handle(MethodHandles.lookup(), "top", Activity.class);
    private static final VarHandle CHANGES = Activity.handle(MethodHandles.lookup(), "changes", int.class);
    private static final Activity ENDED = new Call();

    private final Lease<Session> lease;
    private final Session session;

    /** Null until the first activity, then the newest one, and at last {@code ENDED}. */
    private volatile @Nullable Activity top;

    /** The bits of {@link Changes}. */
    @SuppressWarnings("UnusedVariable") // written through CHANGES
    private volatile int changes;

    ConnectionLoan(Lease<Session> lease, Session session) {
        this.lease = lease;
        this.session = session;
    }

    /** The connection that the borrower holds. */
    abstract Connection connection();

    final Session session() {
        return session;
    }

    final boolean isOpen() {
        return top != ENDED;
    }

    final void checkOpen() throws SQLException {
        if (top == ENDED) {
            throw ended();
        }
    }

    /** Starts a call, which the caller must finish. Until then the connection goes to no one else. */
    final Call enter() throws SQLException {
        Call call = new Call();
        begin(call);
        return call;
    }

    final void begin(Activity activity) throws SQLException {
        if (!push(activity)) {
            throw ended();
        }
    }

    /** Runs a call from start to finish, as the generated methods do. */
    final <R, X extends Exception> R call(DriverCall<R, X> work) throws X, SQLException {
        Call call = enter();
        try {
            return work.call();
        } catch (Throwable failure) {
            failed(failure);
            throw failure;
        } finally {
            call.finish();
        }
    }

    /** Sees to it that a new statement or result set is closed with the loan. */
    final <A extends Activity> A track(A opened) throws SQLException {
        if (!push(opened)) {
            opened.closeRaw();
            throw ended();
        }
        return opened;
    }

    final void willRun(@Nullable String sql) {
        if (sql != null) {
            note(session.effectOf(sql));
        }
    }

    final void note(SqlEffect effect) {
        mark(Changes.of(effect));
    }

    final void note(Setting setting) {
        if (setting.isKeptInSession(session.dialect())) {
            mark(Changes.of(setting));
        }
    }

    /** Notes that the borrower has put a setting back. */
    final void forget(Setting setting) {
        CHANGES.getAndBitwiseAnd(this, ~Changes.of(setting));
    }

    /** After an unchecked failure nothing is known of the driver's state. */
    final void failed(Throwable failure) {
        boolean survives = failure instanceof SQLException sql && !session.isEvictedBy(sql);
        mark(survives ? Changes.TOUCHED : Changes.BROKEN);
    }

    final void mark(int bits) {
        if (bits != 0 && (changes & bits) != bits) {
            CHANGES.getAndBitwiseOr(this, bits);
        }
    }

    /** Ends the loan. Only the first call does anything. */
    final void end() {
        Activity last = (Activity) TOP.getAndSet(this, ENDED);
        if (last == null && changes == 0) {
            lease.close();
        } else if (last != ENDED) {
            endUsed(last);
        }
    }

    private void endUsed(@Nullable Activity last) {
        boolean clean = false;
        try {
            Activity unfinished = Activity.firstUnfinished(last);
            // In this order: a call's changes are visible once it is seen to be finished.
            clean = !Activity.includesCall(unfinished) && session.cleanUp(unfinished, changes);
        } finally {
            if (clean) {
                lease.close();
            } else {
                lease.invalidate();
            }
        }
    }

    private boolean push(Activity activity) {
        Activity previous;
        do {
            previous = top;
            if (previous == ENDED) {
                return false;
            }
            activity.stackOn(previous);
        } while (!TOP.compareAndSet(this, previous, activity));
        if (previous == null) {
            session.markInUse();
        }
        return true;
    }

    private SQLException ended() {
        return new SQLNonTransientConnectionException(
                "The connection was closed, and has gone back to pool " + session.poolName(), SqlFailures.CLOSED);
    }

    /** A piece of work on the driver. */
    interface DriverCall<R, X extends Exception> {
        R call() throws X;
    }
}
