package io.millpond.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millpond.bench.measure.Figures;
import io.millpond.bench.plan.Effort;
import io.millpond.bench.plan.Entry;
import io.millpond.bench.plan.Job;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.BenchmarkException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Utils;

/** Has JMH run one entry in one new JVM. */
final class Forks {
    private final List<String> jvmFlags;
    private final List<String> profilers;
    private final boolean verbose;

    Forks(Effort effort, List<String> extraFlags, List<String> profilers, boolean verbose) {
        // Touching the heap first keeps page faults out of the figures, and takes longer the larger it is.
        String heap = effort == Effort.QUICK ? "256m" : "1g";
        jvmFlags = new ArrayList<>(List.of("-Xms" + heap, "-Xmx" + heap, "-XX:+AlwaysPreTouch"));
        jvmFlags.addAll(extraFlags);
        this.profilers = profilers;
        this.verbose = verbose || !profilers.isEmpty();
    }

    List<String> jvmFlags() {
        return jvmFlags;
    }

    /** Refuses flags that the JVM would, which would otherwise fail every fork in turn. */
    void checkFlags() throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(jvmFlags);
        command.add(0, Utils.getCurrentJvm());
        command.add("-version");
        Process java = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(java.getInputStream().readAllBytes(), UTF_8);
        if (java.waitFor() != 0) {
            throw new IllegalArgumentException("The JVM refuses the flags " + jvmFlags + ":\n" + output.strip());
        }
    }

    /**
     * Returns the fork's results, or shows why its benchmark failed and returns none.
     *
     * @throws RunnerException if JMH can run nothing, as when a profiler is unknown or another run holds its lock
     */
    Collection<RunResult> run(Entry entry, Effort.Schedule schedule) throws RunnerException {
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        PrintStream output = new PrintStream(verbose ? System.err : log, true, UTF_8) {
            @Override
            public void close() {
                flush(); // JMH closes its output after every run
            }
        };
        try {
            return new Runner(
                            options(entry, schedule),
                            OutputFormatFactory.createFormatInstance(output, VerboseMode.NORMAL))
                    .run();
        } catch (RunnerException e) {
            System.err.print(log.toString(UTF_8));
            if (!(e.getCause() instanceof BenchmarkException)) {
                throw e;
            }
            return List.of();
        }
    }

    private Options options(Entry entry, Effort.Schedule schedule) {
        Job job = entry.job();
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(Pattern.quote(job.benchmark()) + "$")
                .param("contender", entry.contender().name())
                .threads(job.threads())
                .forks(1)
                .warmupIterations(schedule.warmups())
                .warmupTime(TimeValue.milliseconds(schedule.millis()))
                .measurementIterations(schedule.iterations())
                .measurementTime(TimeValue.milliseconds(schedule.millis()))
                .timeUnit(TimeUnit.SECONDS)
                .timeout(TimeValue.minutes(3))
                .jvmArgs(jvmFlags.toArray(String[]::new))
                .jvmArgsAppend(job.jvmFlags().toArray(String[]::new))
                .shouldFailOnError(true)
                .addProfiler(Figures.class);
        job.parameters().forEach(options::param);
        for (String profiler : profilers) {
            String[] nameAndOptions = profiler.split(":", 2);
            options.addProfiler(nameAndOptions[0], nameAndOptions.length == 2 ? nameAndOptions[1] : "");
        }
        return options.build();
    }
}
