package io.millpond.testing;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Collects Millpond's log, and keeps it out of the build's output, from {@link #start} to {@link #close}. */
public final class LogCapture extends Handler {
    private final Logger logger = Logger.getLogger("io.millpond");
    private final Queue<LogRecord> records = new ConcurrentLinkedQueue<>();
    private boolean wasPrinting;

    public void start() {
        wasPrinting = logger.getUseParentHandlers();
        logger.setUseParentHandlers(false);
        logger.addHandler(this);
    }

    public List<LogRecord> records() {
        return List.copyOf(records);
    }

    public List<String> messages(Level level) {
        return records.stream()
                .filter(logged -> logged.getLevel().equals(level))
                .map(LogRecord::getMessage)
                .toList();
    }

    public List<String> warnings() {
        return messages(Level.WARNING);
    }

    @Override
    public void publish(LogRecord logged) {
        records.add(logged);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        logger.removeHandler(this);
        logger.setUseParentHandlers(wasPrinting);
    }
}
