package io.millpond;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlightEventsTest {
    private static final Lifecycle<Object> OBJECTS = Lifecycle.of(Object::new, object -> {});

    private final Recording recording = new Recording();
    private final PoolConfig.Builder config =
            PoolConfig.builder().name("recorded").maxSize(1);
    private final AtomicLong now = new AtomicLong();

    @TempDir
    Path directory;

    @BeforeEach
    void startRecording() {
        recording.start();
    }

    @AfterEach
    void endRecording() {
        recording.close();
    }

    @Test
    void loansLeaveNoEventsBetweenCreationAndDestruction() throws Exception {
        try (Pool<Object> pool = Pool.open(OBJECTS, config.build())) {
            for (int loan = 0; loan < 1000; loan++) {
                pool.acquire().close();
            }
        }

        assertThat(awaitEvent("Destruction").getString("reason")).isEqualTo("CLOSED");
        assertThat(awaitEvent("Creation").getDuration("took")).isPositive();
        assertThat(events()).hasSize(2);
    }

    @Test
    void aTimeoutIsRecordedWithTheCallersStack() throws Exception {
        Duration timeout = Duration.ofMillis(5);
        try (Pool<Object> pool = Pool.open(OBJECTS, config.build());
                Lease<Object> held = pool.acquire()) {
            assertThatThrownBy(() -> pool.acquire(timeout)).isInstanceOf(PoolTimeoutException.class);

            assertThat(awaitEvent("Timeout").getDuration("waited")).isGreaterThanOrEqualTo(timeout);
            RecordedEvent wait = awaitEvent("Wait");
            assertThat(wait.getString("outcome")).isEqualTo("TIMEOUT");
            assertThat(wait.getStackTrace().getFrames())
                    .anyMatch(frame -> frame.getMethod()
                            .getType()
                            .getName()
                            .equals(getClass().getName()));
        }
    }

    @Test
    void onlyWaitsOfAMillisecondOrMoreAreRecorded() throws Exception {
        try (Pool<Object> pool = Pool.open(OBJECTS, config.clock(now::get).build())) {
            for (long nanos : new long[] {999_999, 3_000_000}) {
                Lease<Object> held = pool.acquire();
                CompletableFuture<Lease<Object>> next = pool.acquireAsync();
                now.addAndGet(nanos);
                held.close();
                next.get().close();
            }

            RecordedEvent wait = awaitEvent("Wait");
            assertThat(wait.getDuration("waited")).isEqualTo(Duration.ofMillis(3));
            assertThat(wait.getString("outcome")).isEqualTo("SERVED");
        }
    }

    @Test
    void aLeakNamesItsHolder() throws Exception {
        CountDownLatch reported = new CountDownLatch(1);
        config.leakThreshold(Duration.ofMillis(10)).listener(new PoolListener() {
            @Override
            public void onLeak(String pool, Loan loan) {
                reported.countDown();
            }
        });
        try (Pool<Object> pool = Pool.open(OBJECTS, config.build());
                Lease<Object> held = pool.acquire()) {
            reported.await();

            RecordedEvent leak = awaitEvent("Leak");
            assertThat(leak.getString("holder"))
                    .isEqualTo(Thread.currentThread().getName());
            assertThat(leak.getDuration("heldFor")).isGreaterThanOrEqualTo(Duration.ofMillis(10));
        }
    }

    @Test
    void aFailedCreateIsRecordedWithoutItsMessage() throws Exception {
        AtomicBoolean failed = new AtomicBoolean();
        Lifecycle<Object> failsOnce = Lifecycle.of(
                () -> {
                    if (!failed.getAndSet(true)) {
                        throw new IOException("private detail");
                    }
                    return new Object();
                },
                object -> {});
        try (Pool<Object> pool = Pool.open(failsOnce, config.initialSize(0).build())) {
            pool.acquire().close();

            RecordedEvent failure = awaitEvent("CreationFailure");
            assertThat(failure.getClass("thrownClass").getName()).isEqualTo("java.io.IOException");
            assertThat(failure.toString()).doesNotContain("private detail");
        }
    }

    @Test
    void withoutARecordingNoEventClassIsLoaded() throws Exception {
        assertThat(runUnrecorded("-verbose:class"))
                .contains("io.millpond.Monitor")
                .doesNotContain("io.millpond.FlightEvents ", "jdk.jfr.internal", "javax.management.MBeanServer");
    }

    @Test
    void aRuntimeWithoutFlightRecorderStillPools() throws Exception {
        assertThat(runUnrecorded("--limit-modules=java.base")).contains("timeouts=1");
    }

    /** Runs in a JVM of its own. */
    static final class Unrecorded {
        public static void main(String[] args) throws InterruptedException {
            try (Pool<Object> pool = Pool.open(Lifecycle.of(Object::new, object -> {}), PoolConfig.fixed(1));
                    Lease<Object> held = pool.acquire()) {
                try {
                    pool.acquire(Duration.ofMillis(2)).close();
                } catch (PoolTimeoutException expected) {
                    System.out.println(pool.stats());
                }
            }
        }
    }

    private String runUnrecorded(String option) throws Exception {
        Path output = directory.resolve("output");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process process = new ProcessBuilder(
                        java, option, "-cp", System.getProperty("java.class.path"), Unrecorded.class.getName())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(process.waitFor()).as(Files.readString(output)).isZero();
            return Files.readString(output);
        } finally {
            process.destroyForcibly();
        }
    }

    /** Events are written by a worker, after the fact. The test's timeout bounds the wait. */
    private RecordedEvent awaitEvent(String type) throws Exception {
        while (!Thread.interrupted()) {
            List<RecordedEvent> found = events().stream()
                    .filter(event -> event.getEventType().getName().equals("io.millpond." + type))
                    .toList();
            if (!found.isEmpty()) {
                assertThat(found).hasSize(1);
                return found.get(0);
            }
        }
        throw new AssertionError("No " + type + " event came");
    }

    private List<RecordedEvent> events() throws IOException {
        Path file = directory.resolve("recording.jfr");
        recording.dump(file);
        return RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.hasField("pool") && "recorded".equals(event.getString("pool")))
                .toList();
    }
}
