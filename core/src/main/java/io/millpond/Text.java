package io.millpond;

import java.util.regex.Pattern;

/** Keeps users' text from passing as a log line of its own. */
final class Text {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private Text() {}

    static boolean isOneLine(String text) {
        return !CONTROL.matcher(text).find();
    }

    static String oneLine(String text) {
        return CONTROL.matcher(text).replaceAll(" ");
    }
}
