package io.millpond.bench.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;

/** A Markdown table, padded so that it also reads well in a terminal. */
final class Table {
    private final List<List<String>> lines = new ArrayList<>();

    Table(List<String> headings) {
        lines.add(headings);
    }

    void add(List<String> cells) {
        lines.add(cells);
    }

    @Override
    public String toString() {
        int[] widths = new int[lines.get(0).size()];
        for (List<String> cells : lines) {
            for (int column = 0; column < widths.length; column++) {
                widths[column] = Math.max(widths[column], cells.get(column).length());
            }
        }
        StringBuilder text = new StringBuilder(line(lines.get(0), widths, " "));
        text.append(line(Collections.nCopies(widths.length, ""), widths, "-"));
        lines.stream().skip(1).forEach(cells -> text.append(line(cells, widths, " ")));
        return text.toString();
    }

    private static String line(List<String> cells, int[] widths, String padding) {
        StringJoiner line = new StringJoiner(" | ", "| ", " |\n");
        for (int column = 0; column < widths.length; column++) {
            String cell = cells.get(column);
            line.add(cell + padding.repeat(widths[column] - cell.length()));
        }
        return line.toString();
    }
}
