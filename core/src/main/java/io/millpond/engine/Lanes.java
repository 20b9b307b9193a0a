package io.millpond.engine;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A pool's open lanes. They watch nothing while they lend, so they must be told of each change. */
final class Lanes {
    /** Linked here, as linking allocates and a release may be the first to signal. */
    private static final Consumer<LaneDesk> SIGNAL = LaneDesk::signal;

    private final List<LaneDesk> open = new CopyOnWriteArrayList<>();

    void add(LaneDesk lane) {
        open.add(lane);
    }

    void remove(LaneDesk lane) {
        open.remove(lane);
    }

    /** Call it after a change to the gate, the maximum or a seated entry. Lock-free, and allocates nothing. */
    void signal() {
        open.forEach(SIGNAL);
    }
}
