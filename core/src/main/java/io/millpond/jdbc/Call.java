package io.millpond.jdbc;

/** A call into the driver. While it is unfinished, the connection cannot be cleaned up or lent again. */
final class Call extends Activity {
    @Override
    boolean isInDriver() {
        return true;
    }
}
