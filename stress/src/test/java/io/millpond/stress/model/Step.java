package io.millpond.stress.model;

import java.util.List;

/**
 * One operation in a sequence. Its arguments all come from one number, taken modulo whatever choices there are when it
 * runs, so a step stays valid when shrinking removes others.
 */
record Step<O>(O operation, int number) {
    int below(int bound) {
        return number % bound;
    }

    /** A second argument, independent of the first. */
    int secondBelow(int bound) {
        return number / 60 % bound;
    }

    /** Returns one of the choices, or null if there are none. */
    <T> T among(List<T> choices) {
        return choices.isEmpty() ? null : choices.get(below(choices.size()));
    }

    @Override
    public String toString() {
        return operation + "(" + number + ")";
    }
}
