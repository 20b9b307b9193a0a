package io.millpond.engine;

/** Arithmetic on a {@link Timeline}'s instants, which start at zero and so never wrap. */
public final class Time {
    public static final long NEVER = Long.MAX_VALUE;

    static final long MICROSECOND = 1_000;
    static final long MILLISECOND = 1_000_000;
    static final long SECOND = 1_000_000_000;

    private Time() {}

    static long after(long instant, long span) {
        long sum = instant + span;
        return span == NEVER || sum < instant ? NEVER : sum;
    }
}
