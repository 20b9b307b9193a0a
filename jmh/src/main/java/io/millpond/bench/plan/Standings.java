package io.millpond.bench.plan;

import io.millpond.bench.measure.Figure;
import java.util.List;
import java.util.Optional;

/** A row, with the scores of those entries that have been measured. */
public record Standings(Row row, List<Score> scores) {
    /** One fork can be this much slower than another of the same code. */
    private static final double FORK_SPREAD = 2;

    /** The score that the targets judge. */
    public Optional<Score> subject() {
        Entry first = row.entries().get(0);
        return scores.stream().filter(score -> score.entry().equals(first)).findFirst();
    }

    /** The scores of other libraries' pools. */
    public List<Score> peers() {
        return scores.stream().filter(score -> score.entry().isPeer()).toList();
    }

    /** How each of the row's targets came out. */
    public List<Outcome> outcomes() {
        return row.targets().stream().map(target -> target.judge(this)).toList();
    }

    /** Whether another fork of this entry could change an outcome. */
    public boolean isClose(Entry entry) {
        if (row.targets().isEmpty()) {
            return false;
        }
        return entry.equals(row.entries().get(0))
                || outcomes().stream().anyMatch(outcome -> outcome.rival().equals(entry.name()))
                || (isLoop() && couldBeFastestPeer(entry));
    }

    private boolean isLoop() {
        return row.kind() == Kind.LOOP || row.kind() == Kind.DEEP_LOOP;
    }

    private boolean couldBeFastestPeer(Entry entry) {
        double fastest = peers().stream()
                .mapToDouble(peer -> peer.get(Figure.RATE))
                .max()
                .orElse(0);
        return peers().stream()
                .anyMatch(peer -> peer.entry().equals(entry) && peer.get(Figure.RATE) * FORK_SPREAD >= fastest);
    }
}
