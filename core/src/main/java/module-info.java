/** A lock-free pool engine, with pools for TCP sockets, Redis and JDBC. */
@SuppressWarnings("requires-transitive-automatic") // Agrona names its module in its manifest.
module io.millpond {
    requires java.management;
    requires transitive java.sql;
    requires jdk.jfr;
    requires jdk.net;
    requires transitive org.agrona;
    requires org.jctools.core;
    requires static micrometer.core;
    requires static org.jspecify;
    requires static redis.clients.jedis;

    exports io.millpond;
    exports io.millpond.jdbc;
    exports io.millpond.redis;
    exports io.millpond.socket;
    exports io.millpond.micrometer;
}
