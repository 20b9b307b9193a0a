package io.millpond.bench.plan;

/** Something that a row holds Millpond to. */
public sealed interface Target permits Ratio, Limit {
    /** Judges what has been measured so far. */
    Outcome judge(Standings standings);
}
