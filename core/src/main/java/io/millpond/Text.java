package io.millpond;

import java.util.regex.Pattern;

/** Tidies users' text, and keeps it from passing as a log line of its own. */
final class Text {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private Text() {}

    static boolean isOneLine(String text) {
        return !CONTROL.matcher(text).find();
    }

    /** Strips spaces, counting the no-break ones that come with text pasted from a web page. */
    static String strip(String text) {
        return text.replaceAll("\\h", " ").strip();
    }

    static String oneLine(String text) {
        return CONTROL.matcher(text).replaceAll(" ");
    }
}
