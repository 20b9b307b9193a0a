package io.millpond.bench.plan;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A JMH benchmark method, and what to run it with. */
public record Job(String benchmark, int threads, Map<String, String> parameters, List<String> jvmFlags) {
    static Job of(Class<?> type, String method) {
        return new Job(type.getName() + "." + method, 1, Map.of(), List.of());
    }

    Job on(int threadCount) {
        return new Job(benchmark, threadCount, parameters, jvmFlags);
    }

    Job with(String parameter, Object value) {
        Map<String, String> more = new TreeMap<>(parameters);
        more.put(parameter, value.toString());
        return new Job(benchmark, threads, more, jvmFlags);
    }

    Job withFlags(String... flags) {
        return new Job(benchmark, threads, parameters, List.of(flags));
    }
}
