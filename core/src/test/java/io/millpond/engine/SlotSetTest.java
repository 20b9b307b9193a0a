package io.millpond.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.testing.Race;
import io.millpond.testing.Rig;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlotSetTest {
    private static final int SLOTS = 13_000;

    private final SlotSet set = new SlotSet();

    SlotSetTest() {
        IntStream.rangeClosed(1, SLOTS).forEach(set::cover);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void itAgreesWithASortedSet(long seed) {
        Random random = new Random(seed);
        NavigableSet<Integer> model = new TreeSet<>();
        for (int step = 0; step < 10_000; step++) {
            // Slots at the edges of words and blocks, and few enough that whole blocks fall empty.
            int slot = Math.max(1, 4_096 * random.nextInt(4) + 64 * random.nextInt(2) + random.nextInt(3) - 1);
            if (random.nextInt(4) == 0) {
                set.add(slot);
                model.add(slot);
            } else {
                assertThat(set.remove(slot)).isEqualTo(model.remove(slot));
            }
            int from = random.nextBoolean() ? slot - random.nextInt(2) : random.nextInt(SLOTS + 1);

            assertThat(set.after(from)).isEqualTo(Objects.requireNonNullElse(model.higher(from), SlotSet.NONE));
            assertThat(set.size()).isEqualTo(model.size());
        }
    }

    @Test
    void racingCallsAddOnceRemoveOnceAndKeepTheirNeighbours() throws Exception {
        set.add(8);
        Race.repeat(race -> {
            AtomicInteger removals = new AtomicInteger();
            Rig.Step remove = () -> removals.addAndGet(set.remove(7) ? 1 : 0);

            race.between(() -> set.add(7), () -> set.add(7));
            race.between(remove, remove);

            assertThat(removals).hasValue(1);
            assertThat(set.size()).isEqualTo(1);
            assertThat(set.after(SlotSet.NONE)).isEqualTo(8);
        });
    }
}
