package io.millpond.bench.pools;

import java.util.List;
import java.util.stream.Stream;

/**
 * What a workload asks of a pool.
 *
 * @param size the most resources, for each key if there are keys
 * @param keys how many keys a keyed pool is used with
 * @param full whether the pool makes all its resources before it is used, or as few as it can
 * @param createMillis how long one resource takes to make
 * @param server the URI of the server that a Redis pool connects to
 */
public record Spec(int size, int keys, boolean full, int createMillis, String server) {
    /** A pool that starts full. */
    public static Spec full(int size, int keys) {
        return new Spec(size, keys, true, 0, "");
    }

    /** A pool that starts empty. */
    public static Spec cold(int size, int createMillis) {
        return new Spec(size, 1, false, createMillis, "");
    }

    /** A full pool of connections to a server. */
    public static Spec connectedTo(String server, int size) {
        return new Spec(size, 1, true, 0, server);
    }

    int initialSize() {
        return full ? size : 0;
    }

    List<Object> createAll() {
        return Stream.generate(Object::new).limit(size).toList();
    }

    Object create() throws InterruptedException {
        if (createMillis > 0) {
            Thread.sleep(createMillis);
        }
        return new Object();
    }
}
