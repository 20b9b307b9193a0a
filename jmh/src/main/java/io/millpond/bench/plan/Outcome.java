package io.millpond.bench.plan;

/**
 * How a target came out, in words for a table.
 *
 * @param measure what is compared
 * @param ours Millpond's figure
 * @param rival the entry that it was compared with, or empty
 * @param theirs that entry's figure, or empty
 * @param ratio how many times better Millpond is, or empty
 * @param target what was asked for
 */
public record Outcome(
        String measure, String ours, String rival, String theirs, String ratio, String target, Verdict verdict) {

    /** The last word on a target. */
    public enum Verdict {
        MET("met"),
        MET_SO_FAR("met, but not every peer ran"),
        MISSED("**missed**"),
        NO_TARGET(""),
        NOT_MEASURED("not measured");

        private final String text;

        Verdict(String text) {
            this.text = text;
        }

        /** As Markdown. */
        public String text() {
            return text;
        }
    }
}
