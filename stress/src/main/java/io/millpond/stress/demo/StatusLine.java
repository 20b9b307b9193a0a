package io.millpond.stress.demo;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Supplier;

/** A run's progress: one line that rewrites itself on a terminal, and a new line each second elsewhere. */
final class StatusLine {
    private final PrintWriter out;
    private final boolean terminal;
    private final Supplier<String> detail;
    private long lastSecond = -1;

    StatusLine(PrintWriter out, boolean terminal, Supplier<String> detail) {
        this.out = out;
        this.terminal = terminal;
        this.detail = detail;
    }

    static StatusLine hidden() {
        return new StatusLine(new PrintWriter(PrintWriter.nullWriter()), false, () -> "");
    }

    void show(Duration elapsed, long replies) {
        if (terminal || elapsed.toSeconds() > lastSecond) {
            lastSecond = elapsed.toSeconds();
            String line = String.format(
                    Locale.ROOT, "%5.1f s %,10d replies%s", elapsed.toMillis() / 1e3, replies, detail.get());
            out.print(terminal ? "\r" + line + "\033[K" : line + System.lineSeparator());
            out.flush();
        }
    }

    void finish() {
        if (terminal && lastSecond >= 0) {
            out.println();
        }
    }
}
