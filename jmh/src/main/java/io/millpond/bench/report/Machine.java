package io.millpond.bench.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Describes the hardware and the JVM. */
public final class Machine {
    private static final Path LINUX_CPU_INFO = Path.of("/proc/cpuinfo");

    private Machine() {}

    /** One Markdown paragraph about this machine, and forks that are given these flags. */
    public static String describe(List<String> jvmFlags) throws IOException {
        return "Measured on %d cores of %s, with %s and %s %s (%s). JVM flags: `%s`.\n"
                .formatted(
                        Runtime.getRuntime().availableProcessors(),
                        processor(),
                        System.getProperty("os.name"),
                        System.getProperty("java.vm.name"),
                        System.getProperty("java.version"),
                        System.getProperty("java.vendor"),
                        String.join(" ", jvmFlags));
    }

    private static String processor() throws IOException {
        List<String> lines = Files.exists(LINUX_CPU_INFO) ? Files.readAllLines(LINUX_CPU_INFO) : List.of();
        return lines.stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(System.getProperty("os.arch"));
    }
}
