package io.millpond;

import io.millpond.engine.Holding;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A loan as seen from outside.
 *
 * @param holder the name of the thread that acquired it, or its id if it has no name
 * @param heldFor how long it has lasted at least; loans read no clock, so this can be short by about a second
 * @param origin a trace of the acquiring stack, if {@code leakTracing} is on
 */
public record Loan(String holder, Duration heldFor, Optional<Throwable> origin) {
    static Loan of(Holding holding) {
        return new Loan(holding.holder(), Duration.ofNanos(holding.heldNanos()), Optional.ofNullable(holding.origin()));
    }

    static List<Loan> oldestFirst(Stream<Holding> holdings) {
        return holdings.map(Loan::of)
                .sorted(Comparator.comparing(Loan::heldFor).reversed())
                .toList();
    }
}
