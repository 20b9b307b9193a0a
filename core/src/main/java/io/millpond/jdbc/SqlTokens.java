package io.millpond.jdbc;

import java.util.Locale;

/** A cursor over the words and symbols of SQL text. It skips comments, and takes anything quoted as one token. */
final class SqlTokens {
    private final String sql;
    private final Dialect dialect;
    private final boolean otherReading;
    private int start;
    private int end;
    private int previousStart;
    private int previousEnd;
    private boolean endedInsideText;

    /**
     * Whether a backslash escapes a quote depends on the server's settings, and whether comments nest is not known for
     * every database. {@code otherReading} takes both to be so.
     */
    SqlTokens(String sql, Dialect dialect, boolean otherReading) {
        this.sql = sql;
        this.dialect = dialect;
        this.otherReading = otherReading;
    }

    static boolean hasOtherReading(String sql, Dialect dialect) {
        return (dialect != Dialect.H2 && sql.indexOf('\\') >= 0) || (dialect == Dialect.OTHER && sql.contains("/*"));
    }

    /** Moves to the next token, or returns false at the end. */
    boolean next() {
        previousStart = start;
        previousEnd = end;
        start = afterBlanksAndComments(end);
        end = start < sql.length() ? endOfToken() : start;
        return start < end;
    }

    /** Whether the text ended inside a string, and a backslash is to blame rather than quoting that is unknown here. */
    boolean misreadBackslash() {
        return endedInsideText && dialect != Dialect.OTHER && hasOtherReading(sql, dialect);
    }

    boolean is(String token) {
        return spells(start, end, token);
    }

    /** Also matches the name in quotes. */
    boolean names(String name) {
        return is(name) || (sql.charAt(start) == '"' && spells(start + 1, end - 1, name));
    }

    boolean follows(String token) {
        return spells(previousStart, previousEnd, token);
    }

    boolean isWord() {
        return Character.isLetter(sql.charAt(start));
    }

    String upperCase() {
        return sql.substring(start, end).toUpperCase(Locale.ROOT);
    }

    private boolean spells(int from, int to, String token) {
        return to - from == token.length() && sql.regionMatches(true, from, token, 0, token.length());
    }

    private int afterBlanksAndComments(int from) {
        int at = from;
        while (at < sql.length()) {
            char first = sql.charAt(at);
            if (first <= ' ') {
                at++;
            } else if (startsLineComment(first, at)) {
                at = endOfLine(at);
            } else if (first == '/' && charAt(at + 1) == '*') {
                at = afterBlockComment(at + 2);
            } else {
                break;
            }
        }
        return at;
    }

    private boolean startsLineComment(char first, int at) {
        return switch (first) {
            case '-' -> charAt(at + 1) == '-' && (dialect != Dialect.MYSQL || charAt(at + 2) <= ' ');
            case '#' -> dialect == Dialect.MYSQL;
            case '/' -> dialect == Dialect.H2 && charAt(at + 1) == '/';
            default -> false;
        };
    }

    private int endOfLine(int from) {
        int at = from;
        while (at < sql.length() && charAt(at) != '\n' && (charAt(at) != '\r' || dialect == Dialect.MYSQL)) {
            at++;
        }
        return at;
    }

    private int afterBlockComment(int inside) {
        if (dialect == Dialect.MYSQL && (charAt(inside) == '!' || sql.startsWith("M!", inside))) {
            // MySQL runs the text of these, after an optional version number.
            return afterDigits(sql.indexOf('!', inside) + 1);
        }
        boolean nests = dialect == Dialect.OTHER ? otherReading : dialect != Dialect.MYSQL;
        int depth = 1;
        int at = inside;
        while (at < sql.length() && depth > 0) {
            if (sql.startsWith("*/", at)) {
                depth--;
                at += 2;
            } else if (nests && sql.startsWith("/*", at)) {
                depth++;
                at += 2;
            } else {
                at++;
            }
        }
        return at;
    }

    private int endOfToken() {
        char first = sql.charAt(start);
        if (first == '\'' || first == '"' || (first == '`' && dialect != Dialect.POSTGRESQL)) {
            boolean escapeString = dialect == Dialect.POSTGRESQL && previousEnd == start && follows("E");
            boolean quotesText = first == '\'' || (first == '"' && dialect == Dialect.MYSQL);
            return afterQuote(first, quotesText && (otherReading || escapeString));
        }
        if (first == '$' && (dialect == Dialect.POSTGRESQL || dialect == Dialect.H2)) {
            return afterDollarQuote();
        }
        if (first == ':' && charAt(start + 1) == '=') {
            return start + 2;
        }
        int at = start;
        while (isWordPart(charAt(at)) || charAt(at) == '$') {
            at++;
        }
        return Math.max(at, start + 1);
    }

    private int afterQuote(char quote, boolean backslashEscapes) {
        int at = start + 1;
        while (at < sql.length()) {
            char current = sql.charAt(at);
            if (current == quote && charAt(at + 1) != quote) {
                return at + 1;
            }
            at += current == quote || (backslashEscapes && current == '\\') ? 2 : 1;
        }
        endedInsideText = quote == '\'';
        return sql.length();
    }

    /** {@code $tag$ text $tag$}, as opposed to a parameter such as {@code $1}. */
    private int afterDollarQuote() {
        int at = start + 1;
        while (isWordPart(charAt(at))) {
            at++;
        }
        if (charAt(at) != '$' || Character.isDigit(charAt(start + 1))) {
            return at;
        }
        String tag = sql.substring(start, at + 1);
        int closing = sql.indexOf(tag, at + 1);
        return closing < 0 ? sql.length() : closing + tag.length();
    }

    private int afterDigits(int from) {
        int at = from;
        while (Character.isDigit(charAt(at))) {
            at++;
        }
        return at;
    }

    private char charAt(int index) {
        return index < sql.length() ? sql.charAt(index) : '\0';
    }

    private static boolean isWordPart(char character) {
        return character == '_' || Character.isLetterOrDigit(character);
    }
}
