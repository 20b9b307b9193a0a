package io.millpond.bench.plan;

import io.millpond.bench.pools.Contender;

/** One line of a table: a contender on a job. */
public record Entry(String name, Contender contender, Job job) {
    /** Whether a filter picks this entry: its whole name does, and so do the words that its name begins with. */
    public boolean isPickedBy(String filter) {
        return name.equals(filter) || name.startsWith(filter + "-");
    }

    /** Whether it is another library's pool. */
    public boolean isPeer() {
        return contender.side() == Contender.Side.PEER;
    }
}
