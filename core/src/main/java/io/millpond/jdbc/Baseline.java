package io.millpond.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The settings with which a connection was first lent, whether the user configured them or the server chose them. */
final class Baseline {
    private final Dialect dialect;

    /** Lacks the settings that the driver cannot report. */
    private final Map<Setting, @Nullable Object> values = new EnumMap<>(Setting.class);

    /** Reads the settings of a connection on which auto-commit is on. */
    Baseline(Connection connection, Dialect dialect) throws SQLException {
        this.dialect = dialect;
        for (Setting setting : Setting.values()) {
            try {
                values.put(setting, setting.read(connection, dialect));
            } catch (SQLException | UnsupportedOperationException | AbstractMethodError unreported) {
                if (connection.isClosed()) {
                    throw unreported;
                }
            }
        }
    }

    boolean has(Setting setting, Object value) {
        return value.equals(values.get(setting));
    }

    /** Restores the settings among the changes, or all after a change to the session. Throws if one stays changed. */
    void restore(Connection connection, int changes) throws SQLException {
        for (Setting setting : Setting.values()) {
            if ((changes & Changes.of(setting)) != 0
                    || ((changes & Changes.SESSION) != 0 && values.containsKey(setting))) {
                restore(connection, setting);
            }
        }
    }

    private void restore(Connection connection, Setting setting) throws SQLException {
        if (holds(connection, setting)) {
            return;
        }
        Object original = values.get(setting);
        if (original != null) {
            setting.write(connection, dialect, original);
        }
        // Drivers may ignore a setter, and no call leads back to having no catalog.
        if (!holds(connection, setting)) {
            throw new SQLException("The driver cannot restore the connection's " + setting);
        }
    }

    private boolean holds(Connection connection, Setting setting) throws SQLException {
        return values.containsKey(setting) && Objects.equals(values.get(setting), setting.read(connection, dialect));
    }
}
