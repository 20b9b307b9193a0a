package io.millpond.bench.plan;

/** How much time to spend. */
public enum Effort {
    QUICK,
    NORMAL,
    LONG;

    /** The forks and iterations for a row. A crowd always makes five runs, for the median of its worst wait. */
    public Schedule schedule(Kind kind) {
        return switch (kind) {
            case LOOP, ONE_SHOT, LATENCY ->
                pick(new Schedule(1, 3, 3, 110), new Schedule(3, 4, 3, 250), new Schedule(5, 4, 4, 1000));
            case DEEP_LOOP -> pick(new Schedule(1, 6, 3, 110), new Schedule(3, 8, 3, 250), new Schedule(5, 4, 4, 1000));
            case WAITS -> pick(new Schedule(1, 2, 5, 120), new Schedule(2, 2, 5, 700), new Schedule(3, 2, 5, 3000));
            case REQUESTS -> pick(new Schedule(1, 3, 5, 120), new Schedule(2, 3, 5, 700), new Schedule(3, 3, 5, 3000));
            case BURST -> pick(new Schedule(1, 0, 1, 0), new Schedule(1, 0, 1, 0), new Schedule(3, 0, 1, 0));
            // A million resources are swept every 8 s, so only whole multiples of that give a fair share.
            case REST ->
                pick(new Schedule(1, 0, 1, 1000), new Schedule(1, 0, 1, 16_000), new Schedule(1, 0, 1, 40_000));
        };
    }

    private Schedule pick(Schedule quick, Schedule normal, Schedule lengthy) {
        return switch (this) {
            case QUICK -> quick;
            case NORMAL -> normal;
            case LONG -> lengthy;
        };
    }

    /**
     * How a row is run.
     *
     * @param forks for the entries that decide a target; the rest get one
     * @param millis the length of an iteration
     */
    public record Schedule(int forks, int warmups, int iterations, int millis) {}
}
