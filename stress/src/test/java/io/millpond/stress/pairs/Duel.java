package io.millpond.stress.pairs;

import io.millpond.stress.race.Scene;
import java.util.concurrent.TimeUnit;
import org.openjdk.jcstress.infra.results.LLL_Result;

/**
 * One sample. Its outcome is what the first actor saw, what the second saw, and the audit's finding. The first actor
 * sets the pool up, because only the thread that began a loan can end it by a store.
 *
 * <p>Each test forwards its two actors here, because jcstress does not see inherited ones.
 */
final class Duel {
    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(10);

    private final StartingLine line = new StartingLine();
    private final Card card;
    private final boolean tended;
    private Card.Bout bout;
    private volatile String secondSaw;
    private volatile boolean firstIsDone;

    Duel(Card card) {
        this(card, false);
    }

    /** In a tended duel, the first actor drives the housekeeper while it waits for the second. */
    Duel(Card card, boolean tended) {
        this.card = card;
        this.tended = tended;
    }

    void first(LLL_Result result) {
        try {
            bout = card.next();
        } finally {
            line.cross();
        }
        Scene scene = bout.scene();
        result.r1 = scene.play(bout.first());
        long since = System.nanoTime();
        StartingLine.spinUntil(() -> {
            if (tended) {
                scene.tend();
            }
            return secondSaw != null || System.nanoTime() - since > PATIENCE;
        });
        if (secondSaw == null) {
            scene.giveUpOnBlocked();
            StartingLine.spinUntil(() -> secondSaw != null);
        }
        firstIsDone = true;
        result.r2 = secondSaw;
        result.r3 = scene.audit();
        bout = null;
    }

    void second() {
        line.cross();
        secondSaw = bout.scene().play(bout.second());
        StartingLine.spinUntil(() -> firstIsDone);
        // An interrupt that came after the wait had ended must not reach the next sample.
        Thread.interrupted();
    }
}
