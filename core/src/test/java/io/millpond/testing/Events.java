package io.millpond.testing;

import io.millpond.DestroyReason;
import io.millpond.Loan;
import io.millpond.PoolListener;
import io.millpond.PoolStats;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A listener that notes each event as a short line. */
public final class Events implements PoolListener {
    public final List<String> lines = new CopyOnWriteArrayList<>();
    public final List<Throwable> failures = new CopyOnWriteArrayList<>();
    public final List<Loan> leaks = new CopyOnWriteArrayList<>();

    @Override
    public void onCreated(String pool, Duration took) {
        lines.add("created");
    }

    @Override
    public void onCreateFailed(String pool, Throwable failure) {
        failures.add(failure);
        lines.add("create threw");
    }

    @Override
    public void onDestroyed(String pool, DestroyReason reason) {
        lines.add("destroyed " + reason);
    }

    @Override
    public void onHookFailed(String pool, String hook, Throwable failure) {
        failures.add(failure);
        lines.add(hook + " threw");
    }

    @Override
    public void onHung(String pool, String hook) {
        lines.add(hook + " hung");
    }

    @Override
    public void onTimeout(String pool, Duration waited) {
        lines.add("timeout after " + waited.toMillis());
    }

    @Override
    public void onLeak(String pool, Loan loan) {
        leaks.add(loan);
        lines.add("leak");
    }

    @Override
    public void onLow(String pool, PoolStats stats) {
        lines.add("low");
    }

    @Override
    public void onDown(String pool, Throwable failure) {
        lines.add("down");
    }

    @Override
    public void onRecovered(String pool) {
        lines.add("recovered");
    }
}
