package io.millpond.spring;

import java.util.Locale;
import java.util.Map;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;

/** Property names, in the spellings that Spring Boot treats as one. */
final class Keys {
    private Keys() {}

    /** All properties below a prefix, by the rest of their names as written. */
    static Map<String, String> under(Binder binder, String prefix) {
        return binder.bind(prefix, Bindable.mapOf(String.class, String.class)).orElse(Map.of());
    }

    /** Drops case and punctuation, including the dots that an environment variable's underscores become. */
    static String plain(String key) {
        return key.replaceAll("[-_.]", "").toLowerCase(Locale.ROOT);
    }

    static String dashed(String camelCase) {
        return camelCase.replaceAll("(?=\\p{Upper})", "-").toLowerCase(Locale.ROOT);
    }
}
