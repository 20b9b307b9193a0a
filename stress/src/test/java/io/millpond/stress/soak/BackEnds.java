package io.millpond.stress.soak;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.millpond.jdbc.MillpondDataSource;
import io.millpond.redis.RedisPool;
import io.millpond.socket.PooledSocket;
import io.millpond.socket.SocketPool;
import io.millpond.testing.MariaDbServer;
import io.millpond.testing.PostgresServer;
import io.millpond.testing.RedisServer;
import io.millpond.testing.ServerProcess;
import java.io.DataInputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import redis.clients.jedis.Jedis;

/** The real servers, which the soak starts on loopback, and an adapter for each. */
final class BackEnds implements AutoCloseable {
    private final RedisServer redis = RedisServer.start();
    private final PostgresServer postgres = PostgresServer.start();
    private final MariaDbServer mariaDb = MariaDbServer.start();
    private final List<ServerProcess> servers = List.of(redis, postgres, mariaDb);
    private int outages;

    List<Arena> arenas(Crew crew) throws SQLException {
        SocketPool sockets = SocketPool.open(redis.host(), redis.port(), WireArena.settings("sockets"));
        RedisPool jedis = RedisPool.open(redis.uri(), WireArena.settings("redis"));
        return List.of(
                new WireArena(crew, sockets, (token, messy) -> echo(sockets, token, messy)),
                new WireArena(crew, jedis, (token, messy) -> echo(jedis, token, messy)),
                jdbc(crew, "postgresql", postgres.url(), PostgresServer.USER, PostgresServer.PASSWORD),
                jdbc(crew, "mariadb", mariaDb.url(), MariaDbServer.USER, MariaDbServer.PASSWORD));
    }

    /** Takes the servers in turn, killing and freezing by turns, and brings each back before it returns. */
    void causeOutage(Crew crew) {
        ServerProcess server = servers.get(outages % servers.size());
        Duration outage = Duration.ofMillis(Crew.below(800));
        if (outages++ % 2 == 0) {
            server.kill();
            crew.countFault("server killed");
            Crew.pause(outage);
            server.restart();
        } else {
            server.freeze();
            crew.countFault("server frozen");
            Crew.pause(outage);
            server.thaw();
        }
    }

    @Override
    public void close() {
        servers.forEach(ServerProcess::close);
    }

    /** A messy caller sends a second request, and never reads its reply. */
    private static String echo(SocketPool pool, String token, boolean messy) throws IOException, InterruptedException {
        String header = "$" + token.length() + "\r\n";
        byte[] request = ("ECHO " + token + "\r\n").getBytes(US_ASCII);
        byte[] reply = new byte[header.length() + token.length() + 2];
        try (PooledSocket socket = pool.acquire()) {
            socket.out().write(request);
            socket.out().flush();
            new DataInputStream(socket.in()).readFully(reply);
            if (messy) {
                socket.out().write(request);
                socket.out().flush();
            } else {
                socket.done();
            }
        }
        return new String(reply, US_ASCII).replace(header, "").strip();
    }

    /** A messy caller changes the database, or leaves a transaction or a pipeline open. */
    private static String echo(RedisPool pool, String token, boolean messy) {
        if (!messy && Crew.below(2) == 0) {
            return pool.client().echo(token);
        }
        try (Jedis jedis = pool.getResource()) {
            String client = jedis.clientInfo();
            String reply = client.contains(" db=0 ") ? jedis.echo(token) : client;
            if (messy) {
                switch (Crew.below(3)) {
                    case 0 -> jedis.select(1);
                    case 1 -> jedis.multi().get(token);
                    default -> jedis.pipelined().get(token);
                }
            }
            return reply;
        }
    }

    private static Arena jdbc(Crew crew, String name, String url, String user, String password) throws SQLException {
        MillpondDataSource source = new MillpondDataSource();
        source.setUrl(url);
        source.setUsername(user);
        source.setPassword(password);
        source.setPoolConfig(WireArena.settings(name));
        source.start();
        return new WireArena(crew, source, (token, messy) -> echo(source, token, messy));
    }

    /** A messy caller leaves a transaction open. */
    private static String echo(MillpondDataSource source, String token, boolean messy) throws SQLException {
        try (Connection connection = source.getConnection();
                PreparedStatement statement = connection.prepareStatement("SELECT ?")) {
            if (!connection.getAutoCommit()) {
                return "on a connection with auto-commit off";
            }
            if (messy) {
                connection.setAutoCommit(false);
            }
            statement.setString(1, token);
            try (ResultSet result = statement.executeQuery()) {
                return result.next() ? result.getString(1) : "with no row";
            }
        }
    }
}
