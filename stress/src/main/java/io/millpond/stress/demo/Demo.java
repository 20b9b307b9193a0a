package io.millpond.stress.demo;

import io.millpond.PoolConfig;
import io.millpond.internal.Secrets;
import io.millpond.redis.RedisUri;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.logging.LogManager;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The command line of {@code scripts/demo}. */
@Command(
        name = "scripts/demo",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "%nDrives many threads through a small pool of real connections, then through a new connection"
                + " for each request. It checks every reply and compares rate and latency. By default the server is a"
                + " TCP echo server inside the process.%n")
public final class Demo {
    private static final int MOST_THREADS = 5_000;
    private static final int LARGEST_SIZE = 1_000;

    @Option(names = "--threads", paramLabel = "N", description = "Threads that send requests (default: 100).")
    private int threads = 100;

    @Option(names = "--size", paramLabel = "N", description = "Connections in the pool (default: 10).")
    private int size = 10;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description = "Length of each run, after a warm-up: 500ms, 10s, 2m or a number of seconds (default: 3s).")
    private String duration = "3s";

    @Option(
            names = "--redis",
            paramLabel = "URI",
            description = "Use your Redis, such as redis://user:password@host:6379 or rediss://host. Each request is an"
                    + " ECHO, so no key is touched.")
    private @Nullable String redis;

    @Option(
            names = "--jdbc",
            paramLabel = "URL",
            description = "Use your PostgreSQL, MariaDB, MySQL or H2, with the login in the URL. Each request selects a"
                    + " constant, so no table is touched. Try jdbc:h2:mem:demo.")
    private @Nullable String jdbc;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    private boolean help;

    private Demo() {}

    /** Runs the demo. The exit code is 0 if every reply matched, 1 on a failure, and 2 for a bad option. */
    public static void main(String[] arguments) {
        LogManager.getLogManager().reset(); // a driver may log the URL that it could not parse
        CommandLine console = new CommandLine(new Demo());
        System.exit(run(console.getOut(), console.getErr(), Ansi.AUTO.enabled(), arguments));
    }

    static int run(PrintWriter out, PrintWriter err, boolean terminal, String... arguments) {
        Demo demo = new Demo();
        CommandLine parser = new CommandLine(demo).setExpandAtFiles(false).setUnmatchedArgumentsAllowed(true);
        try {
            parser.parseArgs(arguments);
            parser.getUnmatchedArguments().forEach(Demo::refuse);
            if (demo.help) {
                parser.usage(out, terminal ? Ansi.ON : Ansi.OFF);
                return ExitCode.OK;
            }
            Duration length = demo.checkOptions();
            try (Backend backend = demo.connect()) {
                new Comparison(backend, demo.threads, length, out, terminal).run();
            }
            return ExitCode.OK;
        } catch (ParameterException | IllegalArgumentException e) {
            err.println("demo: " + secretsIn(arguments).scrub(String.valueOf(e.getMessage())));
            err.println("See scripts/demo --help.");
            return ExitCode.USAGE;
        } catch (IOException | SQLException | InterruptedException | ExecutionException | RuntimeException e) {
            err.println("demo: " + secretsIn(arguments).scrub(explanation(e)));
            return ExitCode.SOFTWARE;
        }
    }

    /** Returns the duration. */
    private Duration checkOptions() {
        require(threads >= 1 && threads <= MOST_THREADS, "--threads must be from 1 to " + MOST_THREADS);
        require(size >= 1 && size <= LARGEST_SIZE, "--size must be from 1 to " + LARGEST_SIZE);
        require(redis == null || jdbc == null, "--redis and --jdbc cannot be used together");
        require(jdbc == null || jdbc.strip().startsWith("jdbc:"), "--jdbc takes a URL that starts with jdbc:");
        Duration length =
                PoolConfig.parseDuration("--duration", duration.strip().replaceFirst("^[\\d.]+$", "$0s"));
        require(
                length.compareTo(Duration.ZERO) > 0 && length.toDays() == 0,
                "--duration must be above zero and under a day");
        return length;
    }

    private Backend connect() throws IOException, SQLException {
        // Many threads on few connections to a distant server wait long, and that is what the figures should show.
        PoolConfig config = PoolConfig.fixed(size).toBuilder()
                .name("demo")
                .acquireTimeout(Duration.ofSeconds(30))
                .build();
        if (redis != null) {
            return new RedisBackend(RedisUri.parse(redis), config);
        }
        return jdbc != null ? new JdbcBackend(jdbc.strip(), config) : new SocketBackend(config);
    }

    /** Quotes only an option's name: what follows it, or stands alone, may be a password. */
    private static void refuse(String argument) {
        throw new IllegalArgumentException(
                argument.startsWith("-")
                        ? "unknown option " + argument.split("=", 2)[0]
                        : "an argument has no option before it");
    }

    private static void require(boolean condition, String complaint) {
        if (!condition) {
            throw new IllegalArgumentException(complaint);
        }
    }

    /** Looks at every argument, since a URL after the wrong option is quoted too. */
    private static Secrets secretsIn(String[] arguments) {
        Secrets secrets = Secrets.NONE;
        for (String argument : arguments) {
            secrets = secrets.andUrl(argument);
        }
        return secrets;
    }

    /** The failure and its causes, a line each, leaving out what an earlier line has said. */
    private static String explanation(Throwable failure) {
        StringBuilder text = new StringBuilder();
        for (Throwable link = failure; link != null; link = causeOf(link)) {
            String message = Objects.toString(link.getMessage(), link.toString());
            if (text.indexOf(message) < 0) {
                text.append(text.isEmpty() ? "" : System.lineSeparator() + "  because: ")
                        .append(message);
            }
        }
        return text.toString();
    }

    /** Jedis attaches the reason for a failed connect as a suppressed exception. */
    private static @Nullable Throwable causeOf(Throwable failure) {
        Throwable[] suppressed = failure.getSuppressed();
        return failure.getCause() == null && suppressed.length > 0 ? suppressed[0] : failure.getCause();
    }
}
