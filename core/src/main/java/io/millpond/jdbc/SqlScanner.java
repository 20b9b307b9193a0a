package io.millpond.jdbc;

import static io.millpond.jdbc.SqlEffect.NONE;
import static io.millpond.jdbc.SqlEffect.SESSION;
import static io.millpond.jdbc.SqlEffect.TRANSACTION;

import java.util.List;

/**
 * Tells from its text what SQL may leave behind, in time linear in its length. It errs towards seeing a change: that
 * costs a connection, while a miss would reach the next borrower.
 */
final class SqlScanner {
    private static final List<String> SESSION_NAMES = List.of(
            "get_lock",
            "pg_advisory_lock",
            "pg_advisory_lock_shared",
            "pg_try_advisory_lock",
            "pg_try_advisory_lock_shared",
            "pg_temp");

    /** As far as {@code TEMPORARY} can stand in {@code CREATE OR REPLACE GLOBAL TEMPORARY}. */
    private static final int LAST_MODIFIER = 4;

    /** Stands as the verb in MariaDB's {@code SET STATEMENT a = 1 FOR}, until the statement proper. */
    private static final String STATEMENT_SETTINGS = "SET STATEMENT";

    private final SqlTokens tokens;
    private final Dialect dialect;

    /** The first word of the current statement, or empty before it. */
    private String verb = "";

    /** How many tokens the current one lies after the verb. */
    private int position;

    private boolean sawVariable;

    private SqlScanner(String sql, Dialect dialect, boolean otherReading) {
        this.tokens = new SqlTokens(sql, dialect, otherReading);
        this.dialect = dialect;
    }

    static SqlEffect effectOf(String sql, Dialect dialect) {
        SqlEffect effect = new SqlScanner(sql, dialect, false).scan();
        return SqlTokens.hasOtherReading(sql, dialect) ? effect.or(new SqlScanner(sql, dialect, true).scan()) : effect;
    }

    private SqlEffect scan() {
        SqlEffect earlier = NONE;
        SqlEffect current = NONE;
        while (earlier != SESSION && tokens.next()) {
            if (tokens.is(";")) {
                verb = "";
            } else if (verb.equals(STATEMENT_SETTINGS) && tokens.is("FOR")) {
                verb = "";
            } else if (tokens.isWord() && (verb.isEmpty() || verb.equals("BEGIN"))) {
                // BEGIN may also open a block, whose first statement follows at once.
                verb = tokens.upperCase();
                position = 0;
                sawVariable = false;
                current = current.or(effectOfVerb());
            } else {
                position++;
                current = changesSession() ? SESSION : current;
            }
            // Here, because a look ahead may be what read the semicolon.
            earlier = tokens.is(";") ? earlier.or(current) : earlier;
        }
        // A statement with an open quote cannot run. It is how 'it\'s; use' looks under the wrong reading.
        return tokens.misreadBackslash() ? earlier : earlier.or(current);
    }

    private SqlEffect effectOfVerb() {
        return switch (verb) {
            case "BEGIN", "START", "SAVEPOINT", "COMMIT", "ROLLBACK", "END", "ABORT" -> TRANSACTION;
            // A procedure that fails half way leaves its transaction open.
            case "CALL", "EXEC", "EXECUTE" -> TRANSACTION;
            case "USE", "RESET", "DISCARD", "PREPARE", "DEALLOCATE", "LISTEN", "UNLISTEN" -> SESSION;
            case "XA", "HANDLER", "FLUSH", "BACKUP", "PRAGMA", "ATTACH", "DETACH", "RUNSCRIPT", "DO" -> SESSION;
            case "SET" -> setsForAWhileOnly() ? NONE : SESSION;
            case "LOCK" -> dialect == Dialect.MYSQL ? SESSION : NONE;
            case "DECLARE", "LOAD" -> dialect == Dialect.POSTGRESQL ? SESSION : NONE;
            // MariaDB's compound statements, as in BEGIN NOT ATOMIC.
            case "NOT", "IF", "CASE", "LOOP", "WHILE", "REPEAT", "FOR" -> dialect == Dialect.MYSQL ? SESSION : NONE;
            default -> NONE;
        };
    }

    private boolean setsForAWhileOnly() {
        if (dialect == Dialect.MYSQL && tokens.next() && tokens.is("STATEMENT")) {
            verb = STATEMENT_SETTINGS;
            return true;
        }
        return dialect == Dialect.POSTGRESQL && setsForTransactionOnly();
    }

    private boolean setsForTransactionOnly() {
        return tokens.next()
                && (tokens.is("LOCAL") || tokens.is("TRANSACTION") || tokens.is("CONSTRAINTS"))
                // Not a custom setting such as local.tenant.
                && tokens.next()
                && !tokens.is(".");
    }

    private boolean changesSession() {
        if (tokens.names("set_config")) {
            return !configuresForTransactionOnly();
        }
        if (namesSessionState()) {
            return true;
        }
        if (tokens.isWord()) {
            return (tokens.is("SESSION") && tokens.follows("ALTER"))
                    || (tokens.is("IMMEDIATE") && tokens.follows("EXECUTE"))
                    || (tokens.is("pg_settings") && verb.equals("UPDATE"))
                    || ((tokens.is("TEMP") || tokens.is("TEMPORARY")) && makesTemporaryObject());
        }
        if (tokens.is("#")) {
            return makesTemporaryObject();
        }
        return (dialect == Dialect.MYSQL || dialect == Dialect.H2) && assignsVariable();
    }

    private boolean makesTemporaryObject() {
        boolean declares = verb.equals("CREATE") || verb.equals("DECLARE");
        // EXPLAIN ANALYZE runs what it explains.
        boolean explains = verb.equals("EXPLAIN");
        boolean selects = verb.equals("SELECT") || verb.equals("WITH") || explains;
        return (declares && position <= LAST_MODIFIER)
                || (explains && tokens.follows("CREATE"))
                || (selects && (tokens.follows("INTO") || tokens.follows("LOCAL") || tokens.follows("GLOBAL")));
    }

    private boolean assignsVariable() {
        if (tokens.is("@")) {
            sawVariable = true;
            // H2 assigns with SET(@name, value).
            return tokens.follows("INTO")
                    || verb.equals("CALL")
                    || verb.equals("LOAD")
                    || verb.equals("GET")
                    || (dialect == Dialect.H2 && tokens.follows("("));
        }
        return sawVariable && tokens.is(":=");
    }

    private boolean namesSessionState() {
        for (String name : SESSION_NAMES) {
            if (tokens.names(name)) {
                return true;
            }
        }
        return false;
    }

    /** Reads the arguments of PostgreSQL's {@code set_config}, and says whether the last is a literal {@code true}. */
    private boolean configuresForTransactionOnly() {
        int depth = 0;
        boolean lastIsTrue = false;
        while (tokens.next() && !tokens.is(";") && !tokens.names("set_config") && !namesSessionState()) {
            if (tokens.is("(")) {
                depth++;
            } else if (tokens.is(")") && --depth <= 0) {
                return lastIsTrue;
            }
            lastIsTrue = tokens.is("true") && tokens.follows(",");
        }
        return false;
    }
}
