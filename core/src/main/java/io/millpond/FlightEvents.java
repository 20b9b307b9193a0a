package io.millpond;

import io.millpond.engine.Refusal;
import java.time.Duration;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/** Writes pools' events to JDK Flight Recorder. Loading an event class starts the recorder's machinery, so load it late. */
final class FlightEvents implements PoolListener {
    static final PoolListener LISTENER = new FlightEvents();

    /** A busy pool has shorter waits by the hundred thousand a second, which would swamp a recording. */
    private static final long SHORTEST_WAIT_NANOS = 1_000_000;

    private FlightEvents() {}

    static void waited(String pool, long nanos, @Nullable Refusal refusal) {
        if (nanos >= SHORTEST_WAIT_NANOS) {
            new Wait(nanos, refusal == null ? "SERVED" : refusal.name()).commitFor(pool);
        }
    }

    @Override
    public void onTimeout(String pool, Duration waited) {
        new Timeout(waited.toNanos()).commitFor(pool);
    }

    @Override
    public void onCreated(String pool, Duration took) {
        new Creation(took.toNanos()).commitFor(pool);
    }

    @Override
    public void onCreateFailed(String pool, Throwable failure) {
        new CreationFailure(failure.getClass()).commitFor(pool);
    }

    @Override
    public void onDestroyed(String pool, DestroyReason reason) {
        new Destruction(reason.name()).commitFor(pool);
    }

    @Override
    public void onLeak(String pool, Loan loan) {
        new Leak(loan.holder(), loan.heldFor().toNanos()).commitFor(pool);
    }

    /** Events come from a worker, whose stack says nothing. A wait is the exception. */
    @Category("Millpond")
    @StackTrace(false)
    abstract static class PoolEvent extends Event {
        @Label("Pool")
        String pool = "";

        final void commitFor(String name) {
            pool = name;
            commit();
        }
    }

    @Name("io.millpond.Wait")
    @Label("Pool Wait")
    @Description("A caller has finished a wait of a millisecond or more")
    @StackTrace(true)
    static final class Wait extends PoolEvent {
        @Label("Waited")
        @Timespan
        long waited;

        @Label("Outcome")
        String outcome;

        Wait(long waited, String outcome) {
            this.waited = waited;
            this.outcome = outcome;
        }
    }

    @Name("io.millpond.Timeout")
    @Label("Pool Timeout")
    static final class Timeout extends PoolEvent {
        @Label("Waited")
        @Timespan
        long waited;

        Timeout(long waited) {
            this.waited = waited;
        }
    }

    @Name("io.millpond.Creation")
    @Label("Resource Creation")
    static final class Creation extends PoolEvent {
        @Label("Took")
        @Timespan
        long took;

        Creation(long took) {
            this.took = took;
        }
    }

    @Name("io.millpond.CreationFailure")
    @Label("Resource Creation Failure")
    static final class CreationFailure extends PoolEvent {
        @Label("Thrown Class")
        Class<?> thrownClass;

        CreationFailure(Class<?> thrownClass) {
            this.thrownClass = thrownClass;
        }
    }

    @Name("io.millpond.Destruction")
    @Label("Resource Destruction")
    static final class Destruction extends PoolEvent {
        @Label("Reason")
        String reason;

        Destruction(String reason) {
            this.reason = reason;
        }
    }

    @Name("io.millpond.Leak")
    @Label("Resource Leak")
    @Description("A loan has outlived leakThreshold")
    static final class Leak extends PoolEvent {
        @Label("Holder")
        String holder;

        @Label("Held For")
        @Timespan
        long heldFor;

        Leak(String holder, long heldFor) {
            this.holder = holder;
            this.heldFor = heldFor;
        }
    }
}
