package io.millpond.socket;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A byte stream to a peer. One thread may read while another writes, and any thread may close. Times are in ns. */
interface Transport extends Closeable {
    /** The room that {@link #readNow} needs. */
    int readBufferSize();

    /**
     * Reads what has arrived, without waiting for the peer. The timeout bounds any write that the protocol owes first.
     *
     * @return the number of bytes, which may be 0, or -1 at the end of the stream
     */
    int readNow(ByteBuffer target, long timeout) throws IOException;

    /** Whether bytes have arrived that {@link #readNow} cannot deliver until more follow. */
    boolean hasPartialInput();

    /** Waits until a read may find something, and throws once {@code timeout} has passed since {@code start}. */
    void awaitInput(long start, long timeout) throws IOException;

    /** Writes all of the source, and throws if the peer takes nothing for as long as the timeout. */
    void write(ByteBuffer source, long timeout) throws IOException;
}
