package io.millpond.engine;

import org.jspecify.annotations.Nullable;

/** A loan as seen from outside. Its age is a lower bound. */
public record Holding(
        String holder, long heldNanos, @Nullable Throwable origin) {
    static Holding of(Entry entry, long activity, long now) {
        long held = entry.seenActivity == activity ? Math.max(0, now - entry.seenSince) : 0;
        return new Holding(nameOf(entry.holder), held, entry.origin);
    }

    static String nameOf(@Nullable Thread thread) {
        if (thread == null) {
            return "unknown";
        }
        String name = thread.getName();
        return name.isEmpty() ? "#" + thread.getId() : name;
    }
}
