package io.millpond.testing;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millpond.Pool;
import org.junit.jupiter.api.Test;

/** The audit can fail. Each test plays the part of a faulty pool. */
class AuditTest {
    private final Rig rig = new Rig();
    private final Pool<Resource> pool =
            Pool.open(rig.backEnd.plain(), rig.time.config().maxSize(1).build());
    private final Resource resource = rig.backEnd.made().get(0);
    private final Audit audit = new Audit(rig, pool, rig.backEnd);

    @Test
    void itNoticesALoanOfAResourceThatIsInUse() {
        resource.enter();

        assertThatThrownBy(audit::run).hasMessageContaining("two users at once");
    }

    @Test
    void itNoticesAResourceBeyondTheMaximum() throws Exception {
        rig.backEnd.destroy(rig.backEnd.create(""));

        assertThatThrownBy(audit::run).hasMessageContaining("the most resources");
    }

    @Test
    void itNoticesAResourceDestroyedTwice() {
        resource.destroys.incrementAndGet();

        assertThatThrownBy(audit::run).hasMessageContaining("exactly once");
    }
}
