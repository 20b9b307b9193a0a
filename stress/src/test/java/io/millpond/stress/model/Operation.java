package io.millpond.stress.model;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Everything that a user can do to a pool, and that the world can do to its resources, with how often it is drawn. */
enum Operation {
    TRY_LEASE(20),
    TRY_TICKET(15),
    ACQUIRE_LEASE(8),
    ACQUIRE_TICKET(8),
    ACQUIRE_ASYNC(25),
    USE(8),
    USE_ASYNC(10),
    CANCEL(8),
    RELEASE(70),
    RELEASE_ELSEWHERE(6),
    INVALIDATE(10),
    END_AGAIN(10),
    FORGE_TICKET(2),
    RESERVE(5),
    LANE_ACQUIRE(12),
    LANE_CLOSE(3),
    EVICT(6),
    REFRESH(4),
    RESIZE(8),
    SUSPEND(3),
    RESUME(12),
    PASS_TIME(30),
    BREAK_RESOURCE(8),
    BACK_END_FAILS(3),
    BACK_END_RECOVERS(10),
    CLOSE(1);

    private final int weight;

    Operation(int weight) {
        this.weight = weight;
    }

    /** Lists each operation as many times as its weight. */
    static List<Operation> weighted() {
        return Arrays.stream(values())
                .flatMap(operation -> Collections.nCopies(operation.weight, operation).stream())
                .toList();
    }
}
