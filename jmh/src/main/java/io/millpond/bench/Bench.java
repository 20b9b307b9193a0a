package io.millpond.bench;

import static java.util.stream.Collectors.joining;

import io.millpond.bench.plan.Catalogue;
import io.millpond.bench.plan.Effort;
import io.millpond.bench.plan.Entry;
import io.millpond.bench.plan.Row;
import io.millpond.bench.plan.Standings;
import io.millpond.bench.report.Charts;
import io.millpond.bench.report.Machine;
import io.millpond.bench.report.Markdown;
import io.millpond.bench.report.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the benchmarks and reports on them. */
@Command(
        name = "scripts/bench",
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        description = {
            "Measures Millpond beside other pools, and prints each ratio beside its target. A full run takes about a"
                    + " quarter of an hour on two cores. The redis workload needs redis-server.",
            "",
            "Results accumulate in one folder for each JDK and set of flags. A run replaces only what it measures, and"
                    + " then redraws report.md and the charts there.",
            ""
        })
public final class Bench implements Callable<Integer> {
    private static final int JDK = Runtime.version().feature();

    private final List<Row> catalogue = new Catalogue(Runtime.getRuntime().availableProcessors()).rows();

    @Parameters(paramLabel = "WORKLOAD", description = "Workloads, or single rows such as window/64. Default: all.")
    List<String> workloads = new ArrayList<>();

    @Option(names = "--list", description = "List the rows and their contenders.")
    boolean list;

    @Option(
            names = "--quick",
            description = "One short fork each, and no baselines unless named: every row in under five minutes.")
    boolean quick;

    @Option(names = "--long", description = "More and longer forks, for every contender: about two hours.")
    boolean lengthy;

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "NAME",
            description = "Run only these contenders. A name also picks its variants.")
    List<String> contenders = new ArrayList<>();

    @Option(names = "--jdk", paramLabel = "JDK", description = "A version or a home folder. Default: the newest.")
    String jdk = ""; // scripts/bench acts on this one

    @Option(names = "--jvm", paramLabel = "FLAG", description = "Add a JVM flag, as in --jvm=-XX:+UseZGC. Repeatable.")
    List<String> jvmFlags = new ArrayList<>();

    @Option(
            names = "--prof",
            paramLabel = "NAME[:OPTIONS]",
            description = "Add a JMH profiler, such as stack, jfr or perfasm. Repeatable.")
    List<String> profilers = new ArrayList<>();

    @Option(names = "--no-build", description = "Run what was last built.")
    boolean noBuild; // and on this one

    @Option(names = "--report", description = "Run nothing: report on the saved results.")
    boolean reportOnly;

    @Option(names = "--results", paramLabel = "FOLDER", description = "Where results go. Default: jmh/results.")
    Path resultsRoot = Path.of(System.getProperty("millpond.results", "results"));

    @Option(names = "--verbose", description = "Show JMH's own output.")
    boolean verbose;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    /** Exits with 0 even if a target is missed, with 1 if a benchmark fails, and with 2 for a bad option. */
    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench())
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    boolean misuse = failure instanceof IllegalArgumentException;
                    System.err.println("bench: " + explain(failure));
                    return misuse ? ExitCode.USAGE : ExitCode.SOFTWARE;
                })
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException, RunnerException {
        Selection selection = new Selection(catalogue, workloads, contenders);
        if (list) {
            selection.rows().forEach(Bench::describe);
            return ExitCode.OK;
        }
        Results results = new Results(resultsRoot.resolve(setUpName()));
        List<String> failures = reportOnly ? List.of() : measure(selection, results);
        if (!reportOnly && results.standings(selection.rows()).isEmpty()) {
            return fail(failures);
        }
        report(selection.rows(), results);
        return failures.isEmpty() ? ExitCode.OK : fail(failures);
    }

    private static String explain(Throwable failure) {
        String message = failure instanceof IOException ? failure.toString() : String.valueOf(failure.getMessage());
        Throwable cause = failure.getCause();
        return cause == null ? message : message + " " + cause.getMessage();
    }

    private static int fail(List<String> failures) {
        System.err.println("bench: these failed, as shown above: " + String.join(", ", failures));
        return ExitCode.SOFTWARE;
    }

    private static void describe(Row row) {
        System.out.printf(
                "%-19s %s%n%-19s   %s%n",
                row.id(),
                row.description(),
                "",
                row.entries().stream().map(Entry::name).collect(joining(" ")));
    }

    /** Figures from different JVMs must never meet in a ratio, so each set-up has its own folder. */
    private String setUpName() {
        String name = "jdk" + JDK + String.join("", jvmFlags) + (profilers.isEmpty() ? "" : "-profiled");
        return name.replaceAll("[^\\w.+=-]+", "_");
    }

    private List<String> measure(Selection selection, Results results)
            throws IOException, InterruptedException, RunnerException {
        if (quick && lengthy) {
            throw new IllegalArgumentException("Choose either --quick or --long.");
        }
        if (!Selection.hasVirtualThreads(JDK)) {
            System.err.println(
                    "JDK " + JDK + " leaves out Stormpot, and the virtual and one-shot workloads: they need JDK 21.");
        }
        Map<Row, List<Entry>> chosen =
                (quick && contenders.isEmpty() ? selection.withoutBaselines() : selection).runnableOn(JDK);
        if (chosen.isEmpty()) {
            throw new IllegalArgumentException("That leaves nothing to run.");
        }
        Effort effort = quick ? Effort.QUICK : lengthy ? Effort.LONG : Effort.NORMAL;
        Forks forks = new Forks(effort, jvmFlags, profilers, verbose);
        forks.checkFlags();
        Files.createDirectories(results.folder());
        Files.writeString(results.machine(), Machine.describe(forks.jvmFlags()));
        return new Contests(forks, effort, results).run(chosen);
    }

    /** Prints the rows that were asked for, and writes a report of all that have results. */
    private void report(List<Row> asked, Results results) throws IOException {
        List<Standings> shown = results.standings(asked);
        if (shown.isEmpty()) {
            throw new IllegalArgumentException("There are no results to report in " + results.folder() + ".");
        }
        System.out.printf("%n%s%n%s%n", Markdown.details(shown), Markdown.targets(shown));

        List<Standings> all = results.standings(catalogue);
        Path page = results.folder().resolve("report.md");
        Files.writeString(page, Markdown.page(all, Files.readString(results.machine())));
        Charts.draw(all, results.folder());
        System.err.println("The report is " + page + ", with the charts and JMH's JSON beside it.");
    }
}
