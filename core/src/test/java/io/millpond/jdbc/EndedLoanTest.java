package io.millpond.jdbc;

import static io.millpond.jdbc.Database.POSTGRES;
import static io.millpond.jdbc.Database.execute;
import static io.millpond.jdbc.Database.query;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.rowset.serial.SerialBlob;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing that a borrower keeps can touch the next loan. */
class EndedLoanTest {
    private static final Set<String> SILENT_AFTERWARDS = Set.of("close", "isClosed", "isValid", "free");

    private final FakeDriver driver = new FakeDriver();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    @Test
    void everythingReachableIsGuardedAndRefusesEveryCall() throws Exception {
        try (driver) {
            MillpondDataSource pool = driver.pool();
            Map<Object, Class<?>> kept = new LinkedHashMap<>();
            try (Connection connection = pool.getConnection()) {
                explore(connection, Connection.class, kept);
            }
            assertThat(Set.copyOf(kept.values()))
                    .contains(Blob.class, Array.class, Writer.class)
                    .hasSize(19);
            driver.calls.clear();
            for (Map.Entry<Object, Class<?>> stale : kept.entrySet()) {
                if (stale.getValue().isInterface()) {
                    assertRefusesEveryCall(stale.getKey(), stale.getValue());
                } else {
                    assertThatThrownBy(() -> use(stale.getKey())).isInstanceOf(IOException.class);
                    ((Closeable) stale.getKey()).close();
                }
            }
            assertThat(driver.calls).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void staleObjectsLeaveTheNextBorrowersTransactionAlone(Database database) throws Exception {
        database.prepare();
        try (AuditedPool pool = new AuditedPool(database, 1)) {
            Connection first = pool.borrow();
            PreparedStatement insert = first.prepareStatement("INSERT INTO notes VALUES (1)");
            ResultSet results = first.createStatement().executeQuery("SELECT 'text'");
            results.next();
            Reader text = results.getCharacterStream(1);
            DatabaseMetaData metaData = first.getMetaData();
            assertThat(List.of(
                            insert.getConnection(),
                            results.getStatement().getConnection(),
                            metaData.getConnection(),
                            first.unwrap(Connection.class)))
                    .containsOnly(first);
            first.close();

            try (Connection second = pool.borrow()) {
                second.setAutoCommit(false);
                execute(second, "INSERT INTO notes VALUES (2)");
                assertThatThrownBy(insert::execute).isInstanceOf(SQLException.class);
                assertThatThrownBy(insert::cancel).isInstanceOf(SQLException.class);
                assertThatThrownBy(results::next).isInstanceOf(SQLException.class);
                assertThatThrownBy(metaData::getTableTypes).isInstanceOf(SQLException.class);
                assertThatThrownBy(first::commit).isInstanceOf(SQLException.class);
                assertThatThrownBy(text::read).isInstanceOf(IOException.class);
                first.close();
                first.abort(Runnable::run);
                assertThat(query(second, "SELECT SUM(id) FROM notes")).isEqualTo("2");
                assertThat(pool.source.stats().active()).isOne();
            }
            assertThat(database.committedNotes()).isZero();
            assertThat(pool.source.stats().created()).isOne();
        }
    }

    @ParameterizedTest
    @EnumSource
    void lobsWorkDuringTheLoanAndNotAfter(Database database) throws Exception {
        database.run(
                "DROP TABLE IF EXISTS files", "CREATE TABLE files (body " + (database == POSTGRES ? "OID)" : "BLOB)"));
        try (AuditedPool pool = new AuditedPool(database, 1)) {
            pool.source.setAutoCommit(false);
            Blob blob;
            InputStream bytes;
            try (Connection connection = pool.borrow()) {
                PreparedStatement insert = connection.prepareStatement("INSERT INTO files VALUES (?)");
                insert.setBlob(1, new SerialBlob("body".getBytes(UTF_8)));
                insert.execute();
                ResultSet results = connection.createStatement().executeQuery("SELECT body FROM files");
                results.next();
                blob = results.getBlob(1);
                insert.setBlob(1, blob);
                insert.execute();
                bytes = results.getBlob(1).getBinaryStream();
                assertThat(bytes.readNBytes(2)).asString(UTF_8).isEqualTo("bo");
                assertThat(blob.length()).isEqualTo(4);
            }
            assertThatThrownBy(blob::length).isInstanceOf(SQLException.class);
            assertThatThrownBy(bytes::read).isInstanceOf(IOException.class);
            assertThat(pool.source.stats().destroyed()).isZero();
        }
    }

    @Test
    void postgresArraysAndCursorsDoNotLeadToTheRawConnection() throws Exception {
        try (AuditedPool pool = new AuditedPool(POSTGRES, 1)) {
            pool.source.setAutoCommit(false);
            POSTGRES.run("CREATE OR REPLACE FUNCTION one() RETURNS refcursor LANGUAGE plpgsql AS"
                    + " $$DECLARE c refcursor; BEGIN OPEN c FOR SELECT 1; RETURN c; END$$");
            try (Connection connection = pool.borrow()) {
                PreparedStatement statement = connection.prepareStatement("SELECT ?, one()");
                statement.setObject(1, connection.createArrayOf("int4", new Object[] {1, 2}));
                ResultSet results = statement.executeQuery();
                results.next();
                Array array = (Array) results.getObject(1);
                assertThat(array.getArray()).isEqualTo(new Integer[] {1, 2});
                assertThat(array).hasToString("{1,2}");
                assertThat(array.getResultSet().getStatement()).isNull();
                assertThat(((ResultSet) results.getObject(2)).getStatement()).isNull();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Statement.executeQuery",
                "ResultSet.next",
                "ResultSet.last",
                "ResultSetMetaData.isNullable",
                "PreparedStatement.getParameterMetaData",
                "ParameterMetaData.getParameterTypeName",
                "Blob.length",
                "Connection.prepareStatement",
                "Connection.commit"
            })
    void closingDuringAnotherThreadsCallReplacesTheConnection(String slowCall) throws Exception {
        CompletableFuture<Void> entered = new CompletableFuture<>();
        CompletableFuture<Void> proceed = new CompletableFuture<>();
        driver.answers.put(slowCall, () -> {
            entered.complete(null);
            proceed.get();
            throw new SQLException("aborted");
        });
        try (driver) {
            MillpondDataSource pool = driver.pool();
            Connection connection = pool.getConnection();
            Statement statement = connection.createStatement();
            Future<?> borrower = threads.submit(() -> {
                ResultSet results = statement.executeQuery("SELECT 1");
                results.next();
                results.last();
                results.getMetaData().isNullable(1);
                connection.prepareStatement("SELECT ?").getParameterMetaData().getParameterTypeName(1);
                results.getBlob(1).length();
                connection.commit();
                return null;
            });
            entered.get();
            statement.close();
            connection.close();
            pool.getConnection().close();
            assertThat(pool.stats().created()).isEqualTo(2);
            assertThat(driver.calls).contains("Connection.abort");
            proceed.complete(null);
            assertThatThrownBy(borrower::get).hasRootCauseMessage("aborted");
        }
    }

    @Test
    void racingClosesCleanUpOnceAndNoRacingStatementStaysOpen() throws Exception {
        AtomicInteger open = new AtomicInteger();
        driver.recording = false;
        driver.answers.put("Connection.createStatement", () -> {
            open.incrementAndGet();
            return driver.fake(Statement.class);
        });
        driver.answers.put("Statement.close", open::decrementAndGet);
        try (driver) {
            MillpondDataSource pool = driver.pool();
            CyclicBarrier together = new CyclicBarrier(2);
            for (int round = 0; round < 3_000; round++) {
                Connection connection = pool.getConnection();
                connection.createStatement();
                Future<?> other = threads.submit(() -> {
                    together.await();
                    Throwable refused = catchThrowable(connection::createStatement);
                    connection.close();
                    return refused;
                });
                together.await();
                connection.close();
                other.get();
                assertThat(open).hasValue(0);
            }
            assertThat(pool.stats().created()).isOne();
        }
    }

    @Test
    void aLongLoanForgetsClosedStatementsAndStillClosesTheOpenOnes() throws Exception {
        AtomicInteger closes = new AtomicInteger();
        driver.recording = false;
        driver.answers.put("Statement.close", closes::incrementAndGet);
        Random random = new Random(20270102);
        try (driver) {
            MillpondDataSource pool = driver.pool();
            try (Connection connection = pool.getConnection()) {
                List<Statement> open = new ArrayList<>(List.of(connection.createStatement()));
                WeakReference<Statement> first = new WeakReference<>(open.get(0));
                for (int i = 1; i < 10_000; i++) {
                    open.add(connection.createStatement());
                    if (open.size() > 20) {
                        // Never the newest, so that closed ones are buried.
                        open.remove(random.nextInt(20)).close();
                    }
                }
                AuditedPool.await("the first statement to be collected", () -> {
                    System.gc();
                    return first.refersTo(null);
                });
            }
            assertThat(closes).hasValue(10_000);
        }
    }

    /** Calls every method that returns a JDBC object or a stream, and then those of what it returns. */
    private static void explore(Object object, Class<?> type, Map<Object, Class<?>> kept) throws Exception {
        assertThat(Proxy.isProxyClass(object.getClass())).as("a raw " + type).isFalse();
        assertThat(object.getClass().getPackageName()).isEqualTo("io.millpond.jdbc");
        boolean known = kept.containsValue(type);
        kept.put(object, type);
        for (Method method : known || !type.isInterface() ? new Method[0] : type.getMethods()) {
            Class<?> result = method.getReturnType();
            boolean leadsBack = result.getPackageName().equals("java.io")
                    || (result.isInterface() && result.getPackageName().equals("java.sql"));
            if (leadsBack && result != Savepoint.class && result != RowId.class) {
                Object returned = method.invoke(object, zeroArguments(method));
                if (returned != null) {
                    explore(returned, result, kept);
                }
            }
        }
    }

    private static void assertRefusesEveryCall(Object stale, Class<?> type) {
        for (Method method : type.getMethods()) {
            if (!Modifier.isStatic(method.getModifiers()) && method.getExceptionTypes().length > 0) {
                Throwable thrown = catchThrowable(() -> method.invoke(stale, zeroArguments(method)));
                if (SILENT_AFTERWARDS.contains(method.getName())) {
                    assertThat(thrown).as(method.toString()).isNull();
                } else {
                    assertThat(thrown).as(method.toString()).hasCauseInstanceOf(SQLException.class);
                }
            }
        }
    }

    private static void use(Object stream) throws IOException {
        if (stream instanceof InputStream input) {
            input.read();
        } else if (stream instanceof OutputStream output) {
            output.write(1);
        } else if (stream instanceof Reader reader) {
            reader.read();
        } else {
            ((Writer) stream).write(1);
        }
    }

    private static Object[] zeroArguments(Method method) {
        return Arrays.stream(method.getParameterTypes()).map(FakeDriver::zeroOf).toArray();
    }
}
