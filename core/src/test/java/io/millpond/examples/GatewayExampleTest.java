package io.millpond.examples;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.Pool;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.agrona.concurrent.Agent;
import org.jctools.queues.MessagePassingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the gateway of docs/low-latency.md. */
class GatewayExampleTest {
    @Test
    void everyOrderArrivesOnceAndInOrderWithNoJvmFlag() throws Exception {
        assertThat(GatewayRun.send(100_000)).isEqualTo(new GatewayRun.Result(100_000, 100_000, 0));
    }

    /** The heap is never collected, and has room for less than a byte for each loan. */
    @Test
    @Timeout(value = 5, unit = MINUTES)
    void aHundredMillionLoansFitInASmallHeapWithNoCollector(@TempDir Path directory) throws Exception {
        long orders = 100_000_000;
        Path output = directory.resolve("output");
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:+UnlockExperimentalVMOptions",
                        "-XX:+UseEpsilonGC",
                        "-XX:-DoEscapeAnalysis",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-Xmx32m",
                        "-cp",
                        classPathOf(GatewayRun.class, Pool.class, Agent.class, MessagePassingQueue.class),
                        GatewayRun.class.getName(),
                        Long.toString(orders))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            int status = jvm.waitFor();

            assertThat(Files.readString(output)).contains(new GatewayRun.Result(orders, orders, 0).toString());
            assertThat(status).isZero();
        } finally {
            jvm.destroyForcibly();
        }
    }

    private static String classPathOf(Class<?>... types) throws Exception {
        List<String> places = new ArrayList<>();
        for (Class<?> type : types) {
            places.add(Path.of(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString());
        }
        return String.join(File.pathSeparator, places);
    }
}
