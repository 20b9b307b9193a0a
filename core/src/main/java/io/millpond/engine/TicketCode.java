package io.millpond.engine;

import java.util.concurrent.ThreadLocalRandom;

/**
 * How a loan is written as one {@code long}. The low 20 bits say where to look: a slot or a seat, from 1. The rest is
 * a count of loans, spread out and added to a random code, so any other number matches a live loan with a chance of
 * one in 2<sup>44</sup>.
 */
final class TicketCode {
    private static final int PLACE_BITS = 20;

    /** Odd above the place, so that no two counts within 2<sup>44</sup> give the same ticket. */
    private static final long STEP = 0x9E3779B97F5L << PLACE_BITS;

    private TicketCode() {}

    static long draw(int place) {
        return (ThreadLocalRandom.current().nextLong() << PLACE_BITS) | place;
    }

    static long ticket(long code, long count) {
        return count * STEP + code;
    }

    static int placeOf(long ticket) {
        return (int) ticket & ((1 << PLACE_BITS) - 1);
    }
}
