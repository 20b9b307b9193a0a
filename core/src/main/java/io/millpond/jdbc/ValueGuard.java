package io.millpond.jdbc;

import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import java.sql.SQLXML;

/** Guards a LOB, an array or another value that a driver may read from the server on demand. */
abstract class ValueGuard extends Guard {
    ValueGuard(ConnectionLoan loan) {
        super(loan);
    }

    /** Does nothing after the loan, when the value's handle on the server may be someone else's. */
    public final void free() throws SQLException {
        if (loan().isOpen()) {
            loan().call(this::freeRaw);
        }
    }

    private Object freeRaw() throws SQLException {
        Object raw = raw();
        if (raw instanceof Blob blob) {
            blob.free();
        } else if (raw instanceof Clob clob) {
            clob.free();
        } else if (raw instanceof Array array) {
            array.free();
        } else if (raw instanceof SQLXML xml) {
            xml.free();
        }
        return raw;
    }

    @Override
    public final String toString() {
        return describe();
    }
}
