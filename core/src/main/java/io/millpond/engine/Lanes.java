package io.millpond.engine;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A pool's open lanes. They watch nothing while they lend, so they must be told of each change. */
final class Lanes {
    private final List<LaneDesk> open = new CopyOnWriteArrayList<>();

    void add(LaneDesk lane) {
        open.add(lane);
    }

    void remove(LaneDesk lane) {
        open.remove(lane);
    }

    /** Call it after a change to the gate, the maximum or a seated entry. Lock-free, and allocates nothing. */
    void signal() {
        open.forEach(LaneDesk::signal);
    }
}
