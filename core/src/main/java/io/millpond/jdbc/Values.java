package io.millpond.jdbc;

import java.io.InputStream;
import java.io.Reader;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Struct;
import org.jspecify.annotations.Nullable;

/** Puts guards on the values that lead back to a connection, and takes them off again for the driver. */
final class Values {
    private Values() {}

    /** Guards a value of unknown type. Plain data is returned as it is. */
    static @Nullable Object guard(ConnectionLoan loan, @Nullable Object value) throws SQLException {
        // The common cases first: classes are much cheaper to test for than interfaces.
        if (value == null || value instanceof String || value instanceof Number) {
            return value;
        } else if (value instanceof NClob clob) {
            return new GuardedNClob(loan, clob);
        } else if (value instanceof Clob clob) {
            return new GuardedClob(loan, clob);
        } else if (value instanceof Blob blob) {
            return new GuardedBlob(loan, blob);
        } else if (value instanceof Array array) {
            return new GuardedArray(loan, array);
        } else if (value instanceof SQLXML xml) {
            return new GuardedSQLXML(loan, xml);
        } else if (value instanceof Struct struct) {
            return new GuardedStruct(loan, struct);
        } else if (value instanceof Ref ref) {
            return new GuardedRef(loan, ref);
        } else if (value instanceof ResultSet cursor) {
            return ResultSetGuard.withoutStatement(loan, cursor);
        } else if (value instanceof InputStream bytes) {
            return Streams.guard(loan, bytes);
        } else if (value instanceof Reader characters) {
            return Streams.guard(loan, characters);
        } else if (value instanceof Object[] elements) {
            return mapElements(loan, elements, Values::guard);
        }
        return value;
    }

    /** Guards a value that was asked for as {@code type}. Asking for a driver's own LOB class is like unwrapping. */
    static <T> @Nullable T guardAs(ConnectionLoan loan, @Nullable T value, Class<T> type) throws SQLException {
        // One class can be both kinds of LOB.
        Object guarded = type == Blob.class && value != null ? new GuardedBlob(loan, (Blob) value) : guard(loan, value);
        if (guarded == value) {
            return value;
        }
        if (type.isInstance(guarded)) {
            return type.cast(guarded);
        }
        loan.note(SqlEffect.SESSION);
        return value;
    }

    /** Gives the driver its own object back, since drivers cast. Another loan's value keeps its guard. */
    @SuppressWarnings("unchecked") // a guard and its value implement the same JDBC interface
    static <T> @Nullable T forDriver(ConnectionLoan loan, @Nullable T value) throws SQLException {
        if (value instanceof ValueGuard guard && guard.loan() == loan) {
            return (T) guard.raw();
        }
        return value instanceof Object[] elements ? (T) mapElements(loan, elements, Values::forDriver) : value;
    }

    /** Copies the array only if an element changes. */
    private static @Nullable Object[] mapElements(ConnectionLoan loan, @Nullable Object[] elements, Mapping mapping)
            throws SQLException {
        Class<?> elementType = elements.getClass().getComponentType();
        @Nullable Object[] mapped = elements;
        for (int i = 0; i < elements.length; i++) {
            Object element = mapping.apply(loan, elements[i]);
            if (element != elements[i] && elementType.isInstance(element)) {
                mapped = mapped == elements ? elements.clone() : mapped;
                mapped[i] = element;
            }
        }
        return mapped;
    }

    private interface Mapping {
        @Nullable
        Object apply(ConnectionLoan loan, @Nullable Object value) throws SQLException;
    }
}
