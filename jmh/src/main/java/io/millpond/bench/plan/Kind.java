package io.millpond.bench.plan;

import static io.millpond.bench.measure.Figure.ADDED;
import static io.millpond.bench.measure.Figure.ALL_SERVED;
import static io.millpond.bench.measure.Figure.BYTES;
import static io.millpond.bench.measure.Figure.CPU;
import static io.millpond.bench.measure.Figure.FAIRNESS;
import static io.millpond.bench.measure.Figure.FOOTPRINT;
import static io.millpond.bench.measure.Figure.IDLE_CPU;
import static io.millpond.bench.measure.Figure.LIVE_HEAP;
import static io.millpond.bench.measure.Figure.MEAN;
import static io.millpond.bench.measure.Figure.P50;
import static io.millpond.bench.measure.Figure.P99;
import static io.millpond.bench.measure.Figure.P999;
import static io.millpond.bench.measure.Figure.P9999;
import static io.millpond.bench.measure.Figure.RATE;
import static io.millpond.bench.measure.Figure.STARVED;
import static io.millpond.bench.measure.Figure.THREADS;
import static io.millpond.bench.measure.Figure.WORST;

import io.millpond.bench.measure.Figure;
import java.util.List;

/** The sort of benchmark in a row, which decides how it is timed and what its table shows. */
public enum Kind {
    LOOP,
    /** A loop through much more code, which takes the JIT longer while the benchmark keeps every core busy. */
    DEEP_LOOP,
    ONE_SHOT,
    LATENCY,
    WAITS,
    REQUESTS,
    BURST,
    REST;

    /** The figures in its table. */
    public List<Figure> columns() {
        return switch (this) {
            case LOOP, DEEP_LOOP -> List.of(RATE, BYTES, CPU);
            case ONE_SHOT -> List.of(ADDED, RATE, BYTES, CPU);
            case LATENCY -> List.of(MEAN, P50, P99, P999, P9999, WORST);
            case WAITS -> List.of(RATE, BYTES, CPU, P50, P99, P999, WORST, FAIRNESS, STARVED);
            case REQUESTS -> List.of(RATE, BYTES, CPU, LIVE_HEAP, MEAN, P50, P99, P999, WORST, FAIRNESS, STARVED);
            case BURST -> List.of(ALL_SERVED);
            case REST -> List.of(IDLE_CPU, THREADS, FOOTPRINT);
        };
    }
}
