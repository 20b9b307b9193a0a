package io.millpond.engine;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.testing.LogCapture;
import io.millpond.testing.ManualClock;
import java.util.logging.Level;
import org.junit.jupiter.api.Test;

/** Runs without the rig, which fails any test that logs an error. */
class FailingChoreTest {
    @Test
    void aChoreThatThrowsIsLoggedAndRunAgainASecondLater() {
        Scheduler scheduler = new Scheduler();
        ManualClock clock = new ManualClock();
        LogCapture log = new LogCapture();
        log.start();
        try {
            new Chore(scheduler.attach(clock)) {
                @Override
                long run(long now) {
                    throw new IllegalStateException();
                }
            }.wake();
            scheduler.doWork();
            clock.advance(ofMillis(999));
            scheduler.doWork();
            assertThat(log.messages(Level.SEVERE)).containsExactly("A housekeeping step failed");

            clock.advance(ofMillis(1));
            scheduler.doWork();
            assertThat(log.messages(Level.SEVERE)).hasSize(2);
        } finally {
            log.close();
        }
    }
}
