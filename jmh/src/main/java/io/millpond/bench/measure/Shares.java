package io.millpond.bench.measure;

import java.util.Arrays;

/** How evenly loans were shared, from the number that each caller got. */
final class Shares {
    /** A caller is starved when it gets less than this part of an equal share. */
    private static final double STARVING = 0.01;

    private Shares() {}

    /** Jain's index: 1 when all got the same, down to 1/n when one of n got everything, and 0 when no one got any. */
    static double jainIndex(long... loans) {
        double sum = Arrays.stream(loans).asDoubleStream().sum();
        double squares = Arrays.stream(loans)
                .asDoubleStream()
                .map(count -> count * count)
                .sum();
        return sum == 0 ? 0 : sum * sum / (loans.length * squares);
    }

    static long starved(long... loans) {
        double least = Math.max(1, STARVING * Arrays.stream(loans).average().orElse(0));
        return Arrays.stream(loans).filter(count -> count < least).count();
    }
}
