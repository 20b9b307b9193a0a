package io.millpond.stress.model;

import io.millpond.Lifecycle;
import io.millpond.stress.rig.Item;
import io.millpond.stress.rig.Ledger;
import io.millpond.stress.rig.Verdict;
import java.io.IOException;

/** A pool's hooks, which tell the {@link Reference} of their work, and fail for a broken item or back end. */
final class ReportingHooks {
    private final Reference model;
    private final Ledger ledger;
    private final Verdict verdict;

    ReportingHooks(Reference model, Ledger ledger) {
        this.model = model;
        this.ledger = ledger;
        verdict = ledger.verdict;
    }

    Lifecycle<Item> lifecycle() {
        Lifecycle<Item> lifecycle = Lifecycle.of(this::create, this::destroy)
                .validate(this::check)
                .keepOn(failure -> failure instanceof IOException);
        return ledger.resets ? lifecycle.reset(this::reset) : lifecycle;
    }

    private Item create() throws IOException {
        if (model.backEndDown) {
            model.createFailed();
            throw new IOException("The back end is down");
        }
        Item item = ledger.create();
        verdict.guard(() -> model.created(item));
        return item;
    }

    private boolean check(Item item) {
        boolean passed = item.check();
        verdict.guard(() -> model.checked(item, passed));
        return passed;
    }

    private void reset(Item item) throws IOException {
        item.reset();
        if (item.broken) {
            model.ban(item);
            throw new IOException("The reset failed");
        }
    }

    private void destroy(Item item) throws IOException {
        item.destroy();
        verdict.guard(() -> model.destroyed(item));
        if (item.broken) {
            throw new IOException("The destroy failed");
        }
    }
}
