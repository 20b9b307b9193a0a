package io.millpond.stress.soak;

import io.millpond.Lifecycle;
import io.millpond.stress.rig.Item;
import io.millpond.stress.rig.Ledger;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A lifecycle whose hooks can be told to throw or hang the next time they run. */
final class FaultyHooks {
    private enum Mischief {
        THROWS,
        THROWS_ERROR,
        HANGS
    }

    private final Crew crew;
    private final Ledger ledger;
    private final Duration hang;
    private final List<String> hooks;
    private final Map<String, Mischief> armed = new ConcurrentHashMap<>();

    FaultyHooks(Crew crew, Ledger ledger, Duration hang) {
        this.crew = crew;
        this.ledger = ledger;
        this.hang = hang;
        hooks = List.of("create", "validate", "destroy", "reset").subList(0, ledger.resets ? 4 : 3);
    }

    Lifecycle<Item> lifecycle() {
        Lifecycle<Item> lifecycle = Lifecycle.of(this::create, this::destroy).validate(this::validate);
        return ledger.resets ? lifecycle.reset(this::reset) : lifecycle;
    }

    void arm() {
        armed.put(Crew.anyOf(hooks), Crew.anyOf(List.of(Mischief.values())));
    }

    void disarm() {
        armed.clear();
    }

    private Item create() throws IOException {
        misbehave("create");
        return ledger.create();
    }

    private boolean validate(Item item) throws IOException {
        boolean passed = item.check();
        misbehave("validate");
        return passed;
    }

    private void reset(Item item) throws IOException {
        misbehave("reset");
        item.reset();
    }

    /** The item goes last, so that it counts against the maximum for as long as this hangs. */
    private void destroy(Item item) throws IOException {
        try {
            misbehave("destroy");
        } finally {
            item.destroy();
        }
    }

    private void misbehave(String hook) throws IOException {
        Mischief mischief = armed.isEmpty() ? null : armed.remove(hook);
        if (mischief == null) {
            return;
        }
        crew.countFault(hook + (mischief == Mischief.HANGS ? " hangs" : " throws"));
        switch (mischief) {
            case THROWS -> throw new IOException("A fault of the soak");
            case THROWS_ERROR -> throw new OutOfMemoryError("A fault of the soak");
            case HANGS -> hangThroughInterrupts();
        }
    }

    private void hangThroughInterrupts() {
        for (long since = System.nanoTime(); System.nanoTime() - since < hang.toNanos(); ) {
            Thread.interrupted();
            Crew.pause(hang.dividedBy(4));
        }
    }
}
