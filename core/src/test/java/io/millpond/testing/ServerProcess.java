package io.millpond.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/**
 * A real server on a free loopback port, with its files in a temporary folder. It can be killed, frozen and restarted
 * on the same port. Closing it, or the end of the JVM, removes the process and the folder.
 */
public abstract class ServerProcess implements AutoCloseable {
    /** The only address that the servers listen on. */
    public static final String HOST = "127.0.0.1";

    static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private static final long PATIENCE_SECONDS = 90;
    private static final int START_ATTEMPTS = 5;

    private final Thread cleanUpAtExit = new Thread(this::cleanUp);
    private final String readyLine;
    private final Path folder;
    private volatile int port;

    @SuppressWarnings("NullAway.Init") // set by the first launch; only clean-up can come earlier
    private Process process;

    ServerProcess(String name, String readyLine) {
        this.readyLine = readyLine;
        this.folder = io(() -> Files.createTempDirectory("millpond-" + name));
        Runtime.getRuntime().addShutdownHook(cleanUpAtExit);
    }

    /** Fills the folder before the first start. */
    void install() throws IOException {}

    /** The command that runs the server in the foreground. */
    abstract List<String> command();

    /** The signal that ends the server at once and leaves nothing outside its folder. */
    String stopSignal() {
        return "KILL";
    }

    public final String host() {
        return HOST;
    }

    public final int port() {
        return port;
    }

    public final Path folder() {
        return folder;
    }

    /** Ends the server and its children as a crash would. */
    public final synchronized void kill() {
        if (isRunning()) {
            freeze(); // so that it forks no child that would be missed
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().onExit().join();
        }
    }

    /** Stops the server and its children: connections stay open, and nothing answers. */
    public final synchronized void freeze() {
        signal("STOP", Stream.of(process.toHandle()));
        signal("STOP", process.descendants());
    }

    /** Lets a frozen server carry on. */
    public final synchronized void thaw() {
        signal("CONT", Stream.concat(process.descendants(), Stream.of(process.toHandle())));
    }

    /** Kills the server if it is running, starts it on the same port and files, and waits until it is ready. */
    public final synchronized void restart() {
        kill();
        launch(false);
    }

    @Override
    public final void close() {
        cleanUp();
        try {
            Runtime.getRuntime().removeShutdownHook(cleanUpAtExit);
        } catch (IllegalStateException alreadyExiting) {
            // The hook finds nothing left to do.
        }
    }

    /** Installs and starts a new server, and leaves nothing behind if that fails. */
    static <S extends ServerProcess> S started(S server) {
        try {
            server.install();
            ((ServerProcess) server).launch(true);
            return server;
        } catch (IOException e) {
            server.close();
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    /**
     * Finds a program on the PATH or in the given folders. If it is missing the calling test is skipped, or fails
     * under {@code -Dmillpond.requireServers=true}.
     */
    static Path program(String name, String debianPackage, List<Path> otherFolders) {
        Stream<Path> path = Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(Path::of);
        return Stream.concat(path, otherFolders.stream())
                .map(folder -> folder.resolve(name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> missing(name + " is not installed (Debian: apt-get install " + debianPackage + ")"));
    }

    /** Runs a set-up command to its end. */
    final void run(List<String> command) {
        Process setUp = spawn(command);
        try {
            if (setUp.onExit()
                            .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                            .join()
                            .exitValue()
                    != 0) {
                throw new IllegalStateException(command + " failed:\n" + log());
            }
        } finally {
            setUp.descendants().forEach(ProcessHandle::destroyForcibly);
            setUp.destroyForcibly();
        }
    }

    private static RuntimeException missing(String message) {
        if (Boolean.getBoolean("millpond.requireServers")) {
            return new IllegalStateException(message);
        }
        System.err.println("Skipping tests: " + message);
        return new TestAbortedException(message);
    }

    /** Tries more than once: another process may take the port first, or a killed child may still hold a lock. */
    private synchronized void launch(boolean onNewPort) {
        for (int attempt = 1; attempt <= START_ATTEMPTS; attempt++) {
            if (onNewPort) {
                port = freePort();
            }
            process = spawn(command());
            if (becomesReady()) {
                return;
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100L * attempt));
        }
        throw new IllegalStateException(command().get(0) + " did not start:\n" + log());
    }

    private boolean becomesReady() {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        while (process.isAlive()) {
            if (log().contains(readyLine)) {
                return true;
            }
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException(command().get(0) + " did not become ready:\n" + log());
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
        return false;
    }

    private Process spawn(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("server.log").toFile());
        builder.environment().put("LC_ALL", "C"); // the ready line is in English
        return io(builder::start);
    }

    private String log() {
        return io(() -> Files.readString(folder.resolve("server.log"), ISO_8859_1));
    }

    private boolean isRunning() {
        return process != null && process.isAlive();
    }

    private synchronized void cleanUp() {
        if (isRunning()) {
            thaw();
            signal(stopSignal(), Stream.of(process.toHandle()));
            process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join();
            kill();
        }
        if (Files.exists(folder)) {
            try (Stream<Path> files = Files.walk(folder)) {
                files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static void signal(String signal, Stream<ProcessHandle> targets) {
        // The shell's own kill, since a minimal system has no kill program.
        List<String> command = new ArrayList<>(List.of("sh", "-c", "kill -s " + signal + " \"$@\"", "sh"));
        targets.filter(ProcessHandle::isAlive).forEach(target -> command.add(Long.toString(target.pid())));
        io(new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD)::start)
                .onExit()
                .join();
    }

    private static int freePort() {
        return io(() -> {
            try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            }
        });
    }

    static <T> T io(IoCall<T> call) {
        try {
            return call.call();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    interface IoCall<T> {
        T call() throws IOException;
    }
}
