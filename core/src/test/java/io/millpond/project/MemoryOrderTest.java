package io.millpond.project;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.lang.invoke.VarHandle;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * On x86-64 a weakened access mode compiles to the same instruction, so no run here could show the fault. Each access
 * that is weaker than volatile is therefore listed, with why it is enough.
 */
class MemoryOrderTest {
    private static final String WEAK_BY_NAME = ".*(Acquire|Release|Opaque|Plain|Fence)|lazySet|weakCompareAndSet";

    @Test
    void theEngineHasNoWeakAccessButThese() {
        assertThat(weakAccessesIn("io.millpond.engine"))
                .containsExactlyInAnyOrder(
                        // The next holder reads it as a volatile, and so sees all that this holder wrote.
                        "Entry.tryReturnByStore: setRelease",
                        // A lane's count publishes nothing else.
                        "Entry.endTurn: setOpaque",
                        "Entry.activity: getOpaque",
                        // Between the queue's release store and the look at the waiters.
                        "Stock.enqueue: fullFence");
    }

    @Test
    void theJdbcAdapterHasNoWeakAccessButThese() {
        assertThat(weakAccessesIn("io.millpond.jdbc"))
                .containsExactlyInAnyOrder(
                        // These publish a call's changes to whoever ends the loan.
                        "Activity.finish: setRelease",
                        "Activity.isFinished: getAcquire",
                        "Guard.leaveDriver: setRelease",
                        // The CAS that follows publishes the guard.
                        "Guard.enterDriverToOpen: set",
                        // The mark only chooses between closing and aborting.
                        "Session.markInUse: setRelease",
                        "Session.cleanUp: setRelease",
                        "Session.rollBackAndRestore: setRelease",
                        "Session.finishOwnCalls: setRelease",
                        "Session.destroy: getAcquire");
    }

    private static List<String> weakAccessesIn(String packageName) {
        return new ClassFileImporter()
                .importPath(Checkout.CLASSES.resolve(packageName.replace('.', '/'))).stream()
                        .flatMap(type -> type.getMethodCallsFromSelf().stream())
                        .filter(MemoryOrderTest::isWeak)
                        .map(call -> call.getOriginOwner().getSimpleName() + "."
                                + call.getOrigin().getName() + ": " + call.getName())
                        .toList();
    }

    private static boolean isWeak(JavaMethodCall call) {
        if (call.getTargetOwner().isEquivalentTo(VarHandle.class)) {
            return call.getName().matches(WEAK_BY_NAME + "|get|set");
        }
        return call.getTargetOwner().getPackageName().equals("java.util.concurrent.atomic")
                && call.getName().matches(WEAK_BY_NAME);
    }
}
