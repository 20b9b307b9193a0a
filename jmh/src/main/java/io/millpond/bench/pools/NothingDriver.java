package io.millpond.bench.pools;

import static net.bytebuddy.matcher.ElementMatchers.isAbstract;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import java.lang.invoke.MethodHandles;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.dynamic.loading.ClassLoadingStrategy;
import net.bytebuddy.implementation.FixedValue;
import net.bytebuddy.implementation.MethodDelegation;
import net.bytebuddy.implementation.StubMethod;
import net.bytebuddy.matcher.ElementMatchers;
import org.jspecify.annotations.Nullable;

/**
 * A JDBC driver that does nothing, so that a benchmark sees the pool alone. Its classes are generated with empty
 * methods: a reflective proxy would cost more than the pools do.
 */
public final class NothingDriver implements Driver {
    private static final String PREFIX = "jdbc:nothing:";

    private static final Class<? extends PreparedStatement> STATEMENT = load(stub(PreparedStatement.class));
    private static final Class<? extends DatabaseMetaData> META_DATA = load(stub(DatabaseMetaData.class)
            .method(isAbstract().and(ElementMatchers.returns(String.class)))
            .intercept(FixedValue.value("Nothing")));
    private static final Class<? extends Connection> CONNECTION = load(stub(Connection.class)
            .method(namedOneOf("isValid", "getAutoCommit"))
            .intercept(FixedValue.value(true))
            .method(named("getTransactionIsolation"))
            .intercept(FixedValue.value(Connection.TRANSACTION_READ_COMMITTED))
            .method(namedOneOf("createStatement", "prepareStatement"))
            .intercept(MethodDelegation.toConstructor(STATEMENT))
            .method(named("getMetaData"))
            .intercept(MethodDelegation.toConstructor(META_DATA)));

    static {
        try {
            DriverManager.registerDriver(new NothingDriver());
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The URL of connections that take as long to make as the spec says. */
    static String url(Spec spec) {
        return PREFIX + spec.createMillis();
    }

    private static <T> DynamicType.Builder<T> stub(Class<T> type) {
        return new ByteBuddy()
                .subclass(type)
                .name(NothingDriver.class.getPackageName() + ".Nothing" + type.getSimpleName())
                .method(isAbstract())
                .intercept(StubMethod.INSTANCE);
    }

    private static <T> Class<? extends T> load(DynamicType.Builder<T> stub) {
        return stub.make()
                .load(NothingDriver.class.getClassLoader(), ClassLoadingStrategy.UsingLookup.of(MethodHandles.lookup()))
                .getLoaded();
    }

    @Override
    public @Nullable Connection connect(String url, Properties properties) throws SQLException {
        if (!acceptsURL(url)) {
            return null;
        }
        try {
            Thread.sleep(Long.parseLong(url.substring(PREFIX.length())));
            return CONNECTION.getConstructor().newInstance();
        } catch (InterruptedException | ReflectiveOperationException e) {
            throw new SQLException(e);
        }
    }

    @Override
    public boolean acceptsURL(String url) {
        return url.startsWith(PREFIX);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties) {
        return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
        return 1;
    }

    @Override
    public int getMinorVersion() {
        return 0;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }
}
