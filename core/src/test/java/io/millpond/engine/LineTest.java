package io.millpond.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.testing.Race;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LineTest {
    private final Line line = new Line();

    private static final class Place extends Waiter {
        Place(long number) {
            super(null, number, Time.NEVER);
        }

        @Override
        void signal() {}

        void leave() {
            decide(Refusal.WITHDRAWN);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void theOldestIsAlwaysTheFirstThatHasNotLeft(long seed) {
        Random random = new Random(seed);
        List<Place> model = new ArrayList<>();
        for (int step = 0; step < 20_000; step++) {
            int action = random.nextInt(10);
            if (action < 4) {
                model.add(new Place(step));
                line.add(model.get(model.size() - 1));
            } else if (action < 8 && !model.isEmpty()) {
                model.remove(random.nextInt(model.size())).leave();
            } else if (action == 8) {
                line.purge();
            } else {
                assertThat(line.oldest()).isSameAs(model.isEmpty() ? null : model.get(0));
            }
        }
    }

    @Test
    void racingArrivalsDeparturesAndPurgesLoseNoOneAndKeepEachThreadsOrder() throws Exception {
        Race.repeat(race -> {
            race.between(() -> arrive(0), () -> arrive(100));

            List<Long> stayed = new ArrayList<>();
            for (Waiter oldest = line.oldest(); oldest != null; oldest = line.oldest()) {
                stayed.add(oldest.arrivedAt);
                ((Place) oldest).leave();
            }
            assertThat(stayed)
                    .hasSize(10)
                    .containsSubsequence(3L, 7L, 11L, 15L, 19L)
                    .containsSubsequence(103L, 107L, 111L, 115L, 119L);
        });
    }

    private void arrive(int first) {
        for (int number = first; number < first + 20; number++) {
            Place place = new Place(number);
            line.add(place);
            if (number % 4 != 3) {
                place.leave();
            }
            // Only the housekeeper purges, while anyone may look for the oldest.
            if (first == 0) {
                line.purge();
            } else {
                line.oldest();
            }
        }
    }
}
