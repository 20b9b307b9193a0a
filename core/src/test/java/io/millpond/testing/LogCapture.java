package io.millpond.testing;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** Collects Millpond's log, and keeps it out of the build's output, from {@link #start} to {@link #close}. */
public final class LogCapture extends Handler implements AutoCloseable {
    private final Logger logger = Logger.getLogger("io.millpond");
    private final Queue<LogRecord> records = new ConcurrentLinkedQueue<>();
    private boolean wasPrinting;
    private Level levelBefore;

    /** Returns a capture that has started, and that also hears what is usually too fine to be logged. */
    public static LogCapture ofEveryLevel() {
        LogCapture capture = new LogCapture();
        capture.start();
        capture.logger.setLevel(Level.ALL);
        return capture;
    }

    public void start() {
        levelBefore = logger.getLevel();
        wasPrinting = logger.getUseParentHandlers();
        logger.setUseParentHandlers(false);
        logger.addHandler(this);
    }

    public List<LogRecord> records() {
        return List.copyOf(records);
    }

    /** Each record as it would be printed, with its stack trace. */
    public List<String> texts() {
        return records.stream().map(new SimpleFormatter()::format).toList();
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
        logger.setLevel(levelBefore);
    }
}
