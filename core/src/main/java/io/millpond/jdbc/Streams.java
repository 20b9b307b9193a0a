package io.millpond.jdbc;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Guards a driver's streams, which may read and write on the connection. After the loan, all but close fail. */
final class Streams {
    private Streams() {}

    static @Nullable InputStream guard(ConnectionLoan loan, @Nullable InputStream raw) {
        return raw == null ? null : new GuardedInput(loan, raw);
    }

    static @Nullable OutputStream guard(ConnectionLoan loan, @Nullable OutputStream raw) {
        return raw == null ? null : new GuardedOutput(loan, raw);
    }

    static @Nullable Reader guard(ConnectionLoan loan, @Nullable Reader raw) {
        return raw == null ? null : new GuardedReader(loan, raw);
    }

    static @Nullable Writer guard(ConnectionLoan loan, @Nullable Writer raw) {
        return raw == null ? null : new GuardedWriter(loan, raw);
    }

    private static <R> R get(ConnectionLoan loan, ConnectionLoan.DriverCall<R, IOException> work) throws IOException {
        try {
            return loan.call(work);
        } catch (SQLException ended) {
            throw new IOException(ended.getMessage(), ended);
        }
    }

    private static void run(ConnectionLoan loan, Step step) throws IOException {
        get(loan, () -> {
            step.run();
            return step;
        });
    }

    private static void closeIfOnLoan(ConnectionLoan loan, Step close) throws IOException {
        if (loan.isOpen()) {
            run(loan, close);
        }
    }

    private interface Step {
        void run() throws IOException;
    }

    private static final class GuardedInput extends InputStream {
        private final ConnectionLoan loan;
        private final InputStream raw;

        GuardedInput(ConnectionLoan loan, InputStream raw) {
            this.loan = loan;
            this.raw = raw;
        }

        @Override
        public int read() throws IOException {
            return get(loan, raw::read);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return get(loan, () -> raw.read(into, offset, length));
        }

        @Override
        public long skip(long count) throws IOException {
            return get(loan, () -> raw.skip(count));
        }

        @Override
        public int available() throws IOException {
            return get(loan, raw::available);
        }

        @Override
        public boolean markSupported() {
            return raw.markSupported();
        }

        @Override
        @SuppressWarnings("UnsynchronizedOverridesSynchronized") // keeps no state of its own
        public void mark(int limit) {
            if (loan.isOpen()) {
                raw.mark(limit);
            }
        }

        @Override
        @SuppressWarnings("UnsynchronizedOverridesSynchronized")
        public void reset() throws IOException {
            run(loan, raw::reset);
        }

        @Override
        public void close() throws IOException {
            closeIfOnLoan(loan, raw::close);
        }
    }

    private static final class GuardedOutput extends OutputStream {
        private final ConnectionLoan loan;
        private final OutputStream raw;

        GuardedOutput(ConnectionLoan loan, OutputStream raw) {
            this.loan = loan;
            this.raw = raw;
        }

        @Override
        public void write(int value) throws IOException {
            run(loan, () -> raw.write(value));
        }

        @Override
        public void write(byte[] from, int offset, int length) throws IOException {
            run(loan, () -> raw.write(from, offset, length));
        }

        @Override
        public void flush() throws IOException {
            run(loan, raw::flush);
        }

        @Override
        public void close() throws IOException {
            closeIfOnLoan(loan, raw::close);
        }
    }

    private static final class GuardedReader extends Reader {
        private final ConnectionLoan loan;
        private final Reader raw;

        GuardedReader(ConnectionLoan loan, Reader raw) {
            this.loan = loan;
            this.raw = raw;
        }

        @Override
        public int read(char[] into, int offset, int length) throws IOException {
            return get(loan, () -> raw.read(into, offset, length));
        }

        @Override
        public boolean ready() throws IOException {
            return get(loan, raw::ready);
        }

        @Override
        public boolean markSupported() {
            return raw.markSupported();
        }

        @Override
        public void mark(int limit) throws IOException {
            run(loan, () -> raw.mark(limit));
        }

        @Override
        public void reset() throws IOException {
            run(loan, raw::reset);
        }

        @Override
        public void close() throws IOException {
            closeIfOnLoan(loan, raw::close);
        }
    }

    private static final class GuardedWriter extends Writer {
        private final ConnectionLoan loan;
        private final Writer raw;

        GuardedWriter(ConnectionLoan loan, Writer raw) {
            this.loan = loan;
            this.raw = raw;
        }

        @Override
        public void write(char[] from, int offset, int length) throws IOException {
            run(loan, () -> raw.write(from, offset, length));
        }

        @Override
        public void flush() throws IOException {
            run(loan, raw::flush);
        }

        @Override
        public void close() throws IOException {
            closeIfOnLoan(loan, raw::close);
        }
    }
}
