package io.millpond.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A MariaDB server with the database {@code test}, and an administrator who logs in by password. */
public final class MariaDbServer extends ServerProcess {
    public static final String USER = "millpond";
    public static final String PASSWORD = "maria-admin-pw";

    private static final List<Path> SYSTEM_FOLDERS = List.of(Path.of("/usr/sbin"), Path.of("/usr/libexec"));

    private final Path server;
    private final Path installer;

    private MariaDbServer(Path server, Path installer) {
        super("mariadb", "ready for connections");
        this.server = server;
        this.installer = installer;
    }

    public static MariaDbServer start() {
        return started(new MariaDbServer(
                program("mariadbd", "mariadb-server", SYSTEM_FOLDERS),
                program("mariadb-install-db", "mariadb-server", SYSTEM_FOLDERS)));
    }

    /** The URL for MariaDB's driver. */
    public String url() {
        return "jdbc:mariadb://" + HOST + ":" + port() + "/test";
    }

    /** The URL for MySQL's driver. */
    public String mysqlUrl() {
        return "jdbc:mysql://" + HOST + ":" + port() + "/test";
    }

    @Override
    void install() throws IOException {
        run(withSharedOptions(installer, "--skip-test-db"));
        Files.write(
                folder().resolve("init.sql"),
                List.of(
                        "CREATE DATABASE IF NOT EXISTS test;",
                        "CREATE USER IF NOT EXISTS " + USER + " IDENTIFIED BY '" + PASSWORD + "';",
                        "GRANT ALL ON *.* TO " + USER + " WITH GRANT OPTION;"));
    }

    @Override
    List<String> command() {
        return withSharedOptions(
                server,
                "--bind-address=" + HOST,
                "--port=" + port(),
                "--socket=" + folder().resolve("socket"),
                "--init-file=" + folder().resolve("init.sql"),
                "--character-set-server=utf8mb4",
                "--max-connect-errors=1000000");
    }

    private List<String> withSharedOptions(Path program, String... options) {
        List<String> command = new ArrayList<>(List.of(
                program.toString(),
                "--no-defaults",
                "--datadir=" + folder().resolve("data"),
                "--tmpdir=" + folder(),
                "--skip-name-resolve",
                "--innodb-buffer-pool-size=16M",
                "--innodb-log-file-size=8M",
                "--innodb-flush-log-at-trx-commit=2"));
        if (ROOT) {
            command.add("--user=root");
        }
        command.addAll(List.of(options));
        return command;
    }
}
