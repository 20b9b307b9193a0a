package io.millpond.stress.pairs;

import io.millpond.stress.race.Move;
import io.millpond.stress.race.Scene;
import io.millpond.stress.race.Start;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** The races of one test: each start, with each first move, against each second move. Samples take them in turn. */
final class Card {
    private final List<Start> starts;
    private final List<Move> firstMoves;
    private final List<Move> secondMoves;

    /** Starts anywhere, so that runs too short for the whole card do not all leave out the same races. */
    private final AtomicLong turn = new AtomicLong(ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE));

    Card(List<Start> starts, List<Move> firstMoves, List<Move> secondMoves) {
        this.starts = starts;
        this.firstMoves = firstMoves;
        this.secondMoves = secondMoves;
    }

    /** One race, set up and ready to run. */
    record Bout(Scene scene, Move first, Move second) {}

    Bout next() {
        long index = turn.getAndIncrement();
        Move first = pick(firstMoves, index);
        Move second = pick(secondMoves, index / firstMoves.size());
        Start start = pick(starts, index / firstMoves.size() / secondMoves.size());
        return new Bout(Scene.arrange(start, List.of(first, second)), first, second);
    }

    private static <T> T pick(List<T> choices, long index) {
        return choices.get((int) (index % choices.size()));
    }
}
