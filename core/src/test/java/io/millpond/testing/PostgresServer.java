package io.millpond.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A PostgreSQL server with the database {@code postgres}, and a superuser who logs in by password. */
public final class PostgresServer extends ServerProcess {
    public static final String USER = "millpond";
    public static final String PASSWORD = "postgres-admin-pw";

    /** Another loopback address on which it listens. */
    public static final String SECOND_HOST = "127.0.0.2";

    /** PostgreSQL refuses to run as root. */
    private static final String UNPRIVILEGED_USER = "nobody";

    private final Path programs;

    private PostgresServer(Path programs) {
        super("postgres", "ready to accept connections");
        this.programs = programs;
    }

    public static PostgresServer start() {
        Path initdb = program("initdb", "postgresql", debianFolders());
        return started(new PostgresServer(io(initdb::toRealPath).getParent()));
    }

    public String url() {
        return "jdbc:postgresql://" + HOST + ":" + port() + "/postgres";
    }

    @Override
    void install() throws IOException {
        Path passwordFile = Files.writeString(folder().resolve("password"), PASSWORD);
        if (ROOT) {
            run(List.of("chown", "-R", UNPRIVILEGED_USER, folder().toString()));
        }
        run(unprivileged(
                "initdb",
                "--pgdata=data",
                "--username=" + USER,
                "--pwfile=" + passwordFile,
                "--auth=password",
                "--encoding=UTF8",
                "--no-sync"));
    }

    @Override
    List<String> command() {
        return unprivileged(
                "postgres",
                "-Ddata",
                "--listen_addresses=" + HOST + "," + SECOND_HOST,
                "--port=" + port(),
                "--unix_socket_directories=",
                "--shared_buffers=16MB",
                "--dynamic_shared_memory_type=mmap",
                "--fsync=off");
    }

    /** An immediate shutdown, which unlike a kill frees the System V memory segment. */
    @Override
    String stopSignal() {
        return "QUIT";
    }

    private List<String> unprivileged(String program, String... arguments) {
        List<String> command = new ArrayList<>();
        if (ROOT) {
            command.addAll(List.of("setpriv", "--reuid=" + UNPRIVILEGED_USER, "--regid=65534", "--clear-groups"));
        }
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        return command;
    }

    /** Debian keeps the server's programs off the PATH, in a folder for each version. */
    private static List<Path> debianFolders() {
        Path versions = Path.of("/usr/lib/postgresql");
        if (!Files.isDirectory(versions)) {
            return List.of();
        }
        try (Stream<Path> folders = Files.list(versions)) {
            return folders.sorted(Comparator.reverseOrder())
                    .map(version -> version.resolve("bin"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
