package io.millpond.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An immutable set of passwords and tokens, and the means to take them out of text and exceptions.
 *
 * <p>Drivers quote what they could not parse, so a secret is also recognised URL-encoded, decoded, in another letter
 * case, and in the pieces that a URL parser would cut it into.
 */
public final class Secrets {
    /** No secrets at all. */
    public static final Secrets NONE = new Secrets(Set.of());

    private static final String MASK = "****";

    /** Shorter secrets are masked only as whole words, or they would shred every message. */
    private static final int SHORTEST_INSIDE_A_WORD = 5;

    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i)pass|pwd|secret|token|credential|(?:api|access|private|account)[_.-]?key");
    private static final Pattern SETTING_NAME = Pattern.compile("(?<![\\w.-])([\\w.-]++)\\s*+=\\s*+");
    private static final Pattern QUOTED_VALUE = Pattern.compile("\\{(?:[^}]++|}})*+}|\"[^\"]*+\"|'[^']*+'");
    private static final Pattern URL_PUNCTUATION = Pattern.compile("[\\s:/?#@&;,=(){}\\[\\]\"']+");
    private static final Pattern QUOTED_URL = Pattern.compile("(?:jdbc:|://)\\S+");
    private static final Pattern NEXT_SETTING = Pattern.compile("(?:\\)?[,(]+|\\)/[^?]*\\?)[\\w.-]+=|\\)/");

    /** {@code //user:secret@host}, {@code //secret@host} and Oracle's {@code :user/secret@host}. */
    private static final List<Pattern> USER_INFO = List.of(
            Pattern.compile("//[^:/?;]*+:(?!\\d+[/?;,].*=)(.*)@"),
            Pattern.compile("//([^:/?;=]*)@"),
            Pattern.compile("^jdbc:oracle:\\w+:[^/@]++/(.*)@"));

    private final Set<String> spellings;

    private Secrets(Set<String> spellings) {
        this.spellings = spellings;
    }

    /** Returns these secrets and one more. Null and blank add nothing. */
    public Secrets and(@Nullable String secret) {
        if (secret == null || secret.isBlank()) {
            return this;
        }
        Set<String> more = new HashSet<>(spellings);
        // A plus sign is a space in a query, and itself in user info.
        for (String spelling : List.of(
                secret, URLEncoder.encode(secret, UTF_8), decoded(secret), decoded(secret.replace("+", "%2B")))) {
            more.add(spelling);
            Collections.addAll(more, URL_PUNCTUATION.split(spelling, -1));
        }
        more.removeIf(String::isBlank);
        return new Secrets(more);
    }

    /** Returns these secrets and those in a URL, which need not be well formed. */
    public Secrets andUrl(@Nullable String url) {
        if (url == null) {
            return this;
        }
        Secrets all = this;
        for (Pattern form : USER_INFO) {
            Matcher userInfo = form.matcher(url);
            if (userInfo.find()) {
                all = all.and(userInfo.group(1));
            }
        }
        Matcher name = SETTING_NAME.matcher(url);
        while (name.find()) {
            if (isSecretName(name.group(1))) {
                all = all.andSetting(valueAt(url, name.start(), name.end()));
            }
        }
        return all;
    }

    /** Returns these secrets and the values of those settings whose names suggest one, or that hold a URL with one. */
    public Secrets andSettings(Map<?, ?> settings) {
        Secrets all = this;
        for (Map.Entry<?, ?> setting : settings.entrySet()) {
            String value = String.valueOf(setting.getValue());
            all = isSecretName(String.valueOf(setting.getKey())) ? all.andSetting(value) : all.andUrl(value);
        }
        return all;
    }

    /** Returns the text with every secret masked. */
    public String scrub(String text) {
        return spellings.isEmpty() ? text : pattern().matcher(text).replaceAll(MASK);
    }

    /**
     * Returns the failure itself if no secret shows in it, its causes or its suppressed exceptions. Otherwise returns
     * a masked copy of them all, with their stack traces. The copy of an {@link SQLException} is one too, with the
     * same SQLState and vendor code; any other names the original class in its message. An {@link Error} is always
     * copied.
     */
    public Exception scrub(Throwable failure) {
        List<String> texts = textsOf(failure);
        Secrets all = this;
        // A data source or client that was configured elsewhere can quote a URL that we were never shown.
        Matcher quotedUrl = QUOTED_URL.matcher(String.join(" ", texts));
        while (quotedUrl.find()) {
            all = all.andUrl(quotedUrl.group());
        }
        boolean clean = all.spellings.isEmpty()
                || texts.stream().noneMatch(all.pattern().asPredicate());
        return clean && failure instanceof Exception unchanged
                ? unchanged
                : all.copy(failure, Collections.newSetFromMap(new IdentityHashMap<>()));
    }

    /** A value runs to the URL's own separator, since a password may hold the other one, or start with a quote. */
    private static String valueAt(String url, int nameStart, int start) {
        Matcher quoted = QUOTED_VALUE.matcher(url).region(start, url.length());
        int afterQuotes = quoted.lookingAt() ? quoted.end() : start;
        boolean inQuery = Math.max(url.lastIndexOf('?', nameStart), url.lastIndexOf('&', nameStart))
                > url.lastIndexOf(';', nameStart);
        int end = url.indexOf(inQuery ? '&' : ';', afterQuotes);
        String rest = url.substring(afterQuotes, end < 0 ? url.length() : end);
        boolean inParentheses = url.lastIndexOf('(', nameStart) > url.lastIndexOf(')', nameStart);
        return url.substring(start, afterQuotes) + (inParentheses ? NEXT_SETTING.split(rest, 2)[0] : rest);
    }

    private Secrets andSetting(String value) {
        // Switches such as passwordRequired=true hold no secret.
        return value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false") ? this : and(value);
    }

    /** All that a log could show of a failure, apart from class names and stack traces. */
    private static List<String> textsOf(Throwable failure) {
        List<String> texts = new ArrayList<>();
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Throwable> unread = new ArrayDeque<>(List.of(failure));
        while (!unread.isEmpty()) {
            Throwable next = unread.remove();
            if (!seen.add(next)) {
                continue;
            }
            texts.add(next.toString().replace(next.getClass().getName(), "") + ' ' + next.getMessage());
            Collections.addAll(unread, next.getSuppressed());
            if (next.getCause() != null) {
                unread.add(next.getCause());
            }
            if (next instanceof SQLException sql && sql.getNextException() != null) {
                unread.add(sql.getNextException());
            }
        }
        return texts;
    }

    private Exception copy(Throwable original, Set<Throwable> seen) {
        seen.add(original);
        String message = original.getClass().getName() + ": " + scrub(String.valueOf(original.getMessage()));
        Exception copy = new MaskedException(message);
        if (original instanceof SQLException sql) {
            SQLException sqlCopy = new SQLException(message, sql.getSQLState(), sql.getErrorCode());
            if (sql.getNextException() != null && !seen.contains(sql.getNextException())) {
                sqlCopy.setNextException((SQLException) copy(sql.getNextException(), seen));
            }
            copy = sqlCopy;
        }
        copy.setStackTrace(original.getStackTrace());
        Throwable cause = original.getCause();
        if (cause != null && !seen.contains(cause)) {
            copy.initCause(copy(cause, seen));
        }
        for (Throwable suppressed : original.getSuppressed()) {
            if (!seen.contains(suppressed)) {
                copy.addSuppressed(copy(suppressed, seen));
            }
        }
        return copy;
    }

    private Pattern pattern() {
        String longestFirst = spellings.stream()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(secret -> secret.length() >= SHORTEST_INSIDE_A_WORD
                        ? Pattern.quote(secret)
                        : "(?<!\\p{Alnum})" + Pattern.quote(secret) + "(?!\\p{Alnum})")
                .collect(Collectors.joining("|"));
        return Pattern.compile(longestFirst, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    }

    private static boolean isSecretName(String name) {
        return SECRET_NAME.matcher(name).find();
    }

    private static String decoded(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return text;
        }
    }

    /** Stands in for an exception that showed a secret. */
    private static final class MaskedException extends Exception {
        private static final long serialVersionUID = 1L;

        MaskedException(String message) {
            super(message);
        }
    }
}
