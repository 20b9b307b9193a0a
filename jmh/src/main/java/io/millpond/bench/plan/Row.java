package io.millpond.bench.plan;

import io.millpond.bench.pools.Contender;
import java.util.List;
import java.util.stream.Stream;

/**
 * One contest, with a table of its own.
 *
 * @param id the workload's name, followed by a slash and a variant if it has several rows
 * @param entries the first is the one that the targets judge
 */
public record Row(
        String id, String description, Kind kind, boolean virtualThreads, List<Entry> entries, List<Target> targets) {

    static Row of(String id, String description, Kind kind, Job job, List<Contender> contenders) {
        Stream<Entry> entries = contenders.stream().map(contender -> new Entry(contender.id(), contender, job));
        return of(id, description, kind, entries.toArray(Entry[]::new));
    }

    static Row of(String id, String description, Kind kind, Entry... entries) {
        return new Row(id, description, kind, false, List.of(entries), List.of());
    }

    Row onVirtualThreads() {
        return new Row(id, description, kind, true, entries, targets);
    }

    Row heldTo(Target... goals) {
        return new Row(id, description, kind, virtualThreads, entries, List.of(goals));
    }

    /** The workload that it belongs to. */
    public String workload() {
        return id.split("/", 2)[0];
    }
}
