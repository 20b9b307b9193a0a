package io.millpond.stress.demo;

import io.millpond.ManagedPool;
import java.io.IOException;

/** A server that can be asked to repeat a number, through an open pool or on a new connection. It stores nothing. */
interface Backend extends AutoCloseable {
    /** Names the server, with no secret. */
    String description();

    ManagedPool pool();

    long echoPooled(long number) throws Exception;

    long echoOnNewConnection(long number) throws Exception;

    /** How many connections the run without a pool may make in all. It must not use up the machine's ports. */
    default int mostConnections() {
        return 20_000;
    }

    /** How many of those may be open at once. It must not lock out the server's other clients. */
    default int mostConnectionsAtOnce() {
        return 100;
    }

    @Override
    default void close() throws IOException {
        pool().close();
    }
}
