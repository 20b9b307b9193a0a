package io.millpond.stress.rig;

import io.millpond.Lane;
import io.millpond.Lease;
import io.millpond.Tickets;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * A loan in any of its three forms. Each factory returns null for a miss.
 *
 * @param tellsWinner whether the endings say if they ended the loan; a lease's always return false
 */
public record Handle(Supplier<Item> get, BooleanSupplier release, BooleanSupplier invalidate, boolean tellsWinner) {

    public static Handle of(Lease<Item> lease) {
        return lease == null ? null : new Handle(lease::get, silent(lease::close), silent(lease::invalidate), false);
    }

    public static Handle of(Tickets<Item> tickets, long ticket) {
        return ticket == Tickets.NONE
                ? null
                : new Handle(
                        () -> tickets.get(ticket),
                        () -> tickets.release(ticket),
                        () -> tickets.invalidate(ticket),
                        true);
    }

    public static Handle of(Lane<Item> lane, long ticket) {
        return ticket == Tickets.NONE
                ? null
                : new Handle(() -> lane.get(ticket), () -> lane.release(ticket), () -> lane.invalidate(ticket), true);
    }

    /** Returns the resource, or null if the pool says that the loan has ended. */
    public Item item() {
        try {
            return get.get();
        } catch (IllegalStateException ended) {
            return null;
        }
    }

    public boolean end(boolean destroy) {
        return (destroy ? invalidate : release).getAsBoolean();
    }

    private static BooleanSupplier silent(Runnable ending) {
        return () -> {
            ending.run();
            return false;
        };
    }
}
