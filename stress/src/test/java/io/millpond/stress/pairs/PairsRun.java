package io.millpond.stress.pairs;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.openjdk.jcstress.JCStress;
import org.openjdk.jcstress.Options;
import org.openjdk.jcstress.infra.Status;
import org.openjdk.jcstress.infra.collectors.DiskReadCollector;
import org.openjdk.jcstress.infra.collectors.InProcessCollector;
import org.openjdk.jcstress.infra.collectors.TestResult;
import org.openjdk.jcstress.infra.grading.ReportUtils;

/** Runs the jcstress tests, and then reads their results back: jcstress itself skips a test without failing. */
public final class PairsRun {
    private PairsRun() {}

    /**
     * Runs the tests whose names match, and returns a summary. A thorough run repeats each test under every compiler
     * setting that jcstress finds; a short one uses the JVM's default.
     */
    public static String run(String filter, int millisPerTest, boolean thorough) throws Exception {
        List<String> arguments = new ArrayList<>(List.of("-t", filter, "-time", Integer.toString(millisPerTest)));
        arguments.addAll(List.of("-iters 1 -f 1 -fsm 1 -sc false -af NONE -pth false -r jcstress".split(" ", -1)));
        arguments.addAll(List.of("-strideSize 16 -strideCount 4 -spinStyle THREAD_YIELD".split(" ", -1)));
        if (!thorough) {
            arguments.addAll(List.of("-jvmArgs", "-XX:+UseSerialGC"));
        }
        Options options = new Options(arguments.toArray(String[]::new));
        if (!options.parse()) {
            throw new IllegalArgumentException("jcstress refused " + arguments);
        }
        JCStress jcstress = new JCStress(options);
        Set<String> notRun = new TreeSet<>(jcstress.getTests());
        if (notRun.isEmpty()) {
            throw new AssertionError("No jcstress test matches " + filter);
        }
        jcstress.run();

        List<TestResult> results = read(Path.of(options.getResultFile()));
        long samples = 0;
        for (TestResult result : results) {
            if (result.status() != Status.NORMAL || !result.grading().isPassed) {
                throw new AssertionError(result.getName() + " failed: " + result.status());
            }
            if (result.getTotalCount() > 0) {
                notRun.remove(result.getName());
            }
            System.out.printf("%,12d samples  %s%n", result.getTotalCount(), result.getName());
            samples += result.getTotalCount();
        }
        if (!notRun.isEmpty()) {
            throw new AssertionError("jcstress skipped " + notRun + ". Each test needs two CPUs.");
        }
        return String.format("%d tests, %,d samples", results.size(), samples);
    }

    private static List<TestResult> read(Path file) throws Exception {
        InProcessCollector results = new InProcessCollector();
        if (file.toFile().exists()) {
            DiskReadCollector reader = new DiskReadCollector(file.toString(), results);
            try {
                reader.dump();
            } finally {
                reader.close();
            }
        }
        return ReportUtils.mergedByName(results.getTestResults());
    }
}
