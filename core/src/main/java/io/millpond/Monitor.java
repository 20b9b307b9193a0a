package io.millpond;

import io.millpond.engine.Census;
import io.millpond.engine.Engine;
import io.millpond.engine.Holding;
import io.millpond.engine.Hook;
import io.millpond.engine.Observer;
import io.millpond.engine.Periodic;
import io.millpond.engine.Reason;
import io.millpond.engine.Refusal;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Consumer;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/** Passes an engine's events to everyone who watches it. All keys of a keyed pool share one. */
final class Monitor implements Observer {
    /** A trimmed runtime may lack the module when Millpond is on the class path. */
    private static final boolean HAS_RECORDER =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    private final PoolConfig config;
    private final PoolLog log;
    private final @Nullable PoolListener listener;
    private final Consumer<Engine> onTerminated;

    private @Nullable Periodic statusLine;
    private @Nullable PoolBean bean;
    private boolean stopped;

    Monitor(PoolConfig config, Consumer<Engine> onTerminated) {
        this.config = config;
        this.onTerminated = onTerminated;
        log = new PoolLog(config.clock());
        listener = config.listener().orElse(null);
    }

    /** For a plain pool, whose watching ends with its one engine. */
    Monitor(PoolConfig config) {
        this.config = config;
        onTerminated = engine -> stop();
        log = new PoolLog(config.clock());
        listener = config.listener().orElse(null);
    }

    /** Begins to watch a pool that has opened. */
    synchronized void start(ManagedPool pool) {
        if (stopped) {
            return;
        }
        if (config.jmx()) {
            bean = new PoolBean(pool, failure -> log.onHookFailed(pool.name(), "MBean server", failure));
            bean.register();
        }
        if (!config.statusInterval().equals(PoolConfig.NEVER)) {
            long interval = Durations.nanos(config.statusInterval());
            statusLine = new Periodic(EngineSettings.threads(config), interval, () -> log.status(pool.stats()));
        }
    }

    /** Lets go of a pool whose last resource is gone. */
    synchronized void stop() {
        stopped = true;
        if (statusLine != null) {
            statusLine.stop();
        }
        if (bean != null) {
            bean.unregister();
            bean = null;
        }
    }

    @Override
    public RuntimeException exception(Refusal refusal, String message, @Nullable Throwable cause) {
        return switch (refusal) {
            case TIMEOUT -> new PoolTimeoutException(message, cause);
            case OVERLOADED -> new PoolOverloadedException(message, cause);
            case UNAVAILABLE -> new PoolUnavailableException(message, cause);
            case CLOSED, WITHDRAWN -> new PoolClosedException(message, cause);
        };
    }

    @Override
    public void waited(String pool, long nanos, @Nullable Refusal refusal) {
        if (mayBeRecording()) {
            FlightEvents.waited(pool, nanos, refusal);
        }
    }

    @Override
    public void timedOut(String pool, long waitedNanos) {
        tell(pool, heard -> heard.onTimeout(pool, Duration.ofNanos(waitedNanos)));
    }

    @Override
    public boolean hearsOfEachResource() {
        return listener != null || mayBeRecording();
    }

    @Override
    public void created(String pool, long tookNanos) {
        tell(pool, heard -> heard.onCreated(pool, Duration.ofNanos(tookNanos)));
    }

    @Override
    public void destroyed(String pool, Reason reason) {
        tell(pool, heard -> heard.onDestroyed(pool, DestroyReason.of(reason)));
    }

    @Override
    public void failed(String pool, Hook hook, Throwable failure) {
        if (hook == Hook.CREATE) {
            tell(pool, heard -> heard.onCreateFailed(pool, failure));
        } else {
            tell(pool, heard -> heard.onHookFailed(pool, nameOf(hook), failure));
        }
    }

    @Override
    public void hung(String pool, Hook hook) {
        tell(pool, heard -> heard.onHung(pool, nameOf(hook)));
    }

    @Override
    public void leaked(String pool, Holding holding, boolean reclaimed) {
        Loan loan = Loan.of(holding);
        tell(pool, heard -> heard.onLeak(pool, loan));
        if (reclaimed) {
            log.reclaimed(pool, loan);
        }
    }

    @Override
    public void backEndChanged(String pool, @Nullable Throwable failure) {
        if (failure == null) {
            tell(pool, heard -> heard.onRecovered(pool));
        } else {
            tell(pool, heard -> heard.onDown(pool, failure));
        }
    }

    @Override
    public void ranLow(String pool, Census census) {
        PoolStats stats = new PoolStats(pool, census);
        tell(pool, heard -> heard.onLow(pool, stats));
    }

    @Override
    public void terminated(Engine engine) {
        onTerminated.accept(engine);
    }

    private void tell(String pool, Consumer<PoolListener> event) {
        event.accept(log);
        if (mayBeRecording()) {
            event.accept(FlightEvents.LISTENER);
        }
        if (listener != null) {
            try {
                event.accept(listener);
            } catch (Throwable failure) {
                log.onHookFailed(pool, "listener", failure);
            }
        }
    }

    /** False until the JVM's first recording, which spares other programs the recorder's start-up. */
    private static boolean mayBeRecording() {
        return HAS_RECORDER && FlightRecorder.isInitialized();
    }

    private static String nameOf(Hook hook) {
        return hook == Hook.KEEP_ON ? "keepOn" : hook.name().toLowerCase(Locale.ROOT);
    }
}
