package io.millpond.testing;

import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A Redis server that keeps nothing on disk. */
public final class RedisServer extends ServerProcess {
    /** In an argument, stands for the server's port. */
    private static final String PORT = "{port}";

    private final Path program;
    private final List<String> extraArguments;

    private RedisServer(Path program, List<String> extraArguments) {
        super("redis", "eady to accept connections");
        this.program = program;
        this.extraArguments = extraArguments;
    }

    /** Starts a server. The extra arguments come last, so they override the defaults. */
    public static RedisServer start(String... extraArguments) {
        return started(new RedisServer(program("redis-server", "redis-server", List.of()), List.of(extraArguments)));
    }

    /** The extra arguments for a server that speaks only TLS, with the key and certificate in one file. */
    public static String[] tlsOnly(Path pem) {
        String file = pem.toString();
        return new String[] {
            "--port",
            "0",
            "--tls-port",
            PORT,
            "--tls-auth-clients",
            "no",
            "--tls-cert-file",
            file,
            "--tls-key-file",
            file
        };
    }

    public URI uri() {
        return URI.create("redis://" + HOST + ":" + port());
    }

    @Override
    List<String> command() {
        List<String> command = new ArrayList<>(
                List.of(program.toString(), "--bind", HOST, "--port", PORT, "--save", "", "--appendonly", "no"));
        command.addAll(extraArguments);
        command.replaceAll(argument -> argument.replace(PORT, Integer.toString(port())));
        return command;
    }
}
