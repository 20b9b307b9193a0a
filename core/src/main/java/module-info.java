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
    requires static spring.beans;
    requires static spring.boot;
    requires static spring.boot.autoconfigure;
    requires static spring.boot.jdbc;
    requires static spring.context;
    requires static spring.core;

    exports io.millpond;
    exports io.millpond.jdbc;
    exports io.millpond.redis;
    exports io.millpond.socket;
    exports io.millpond.micrometer;
    exports io.millpond.spring;

    opens io.millpond.spring; // Spring calls the bean methods by reflection
}
