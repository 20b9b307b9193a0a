package io.millpond.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlScannerTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            NONE        | OTHER      | UPDATE t SET a = 1
            NONE        | OTHER      | SELECT setting, temp FROM uses
            NONE        | OTHER      | INSERT INTO temp VALUES (1)
            NONE        | OTHER      | CREATE TABLE weather (id INT, temp INT)
            NONE        | OTHER      | DECLARE @n INT
            NONE        | POSTGRESQL | set local role app
            NONE        | POSTGRESQL | SET TRANSACTION READ ONLY
            NONE        | POSTGRESQL | LOCK TABLE t
            NONE        | POSTGRESQL | SELECT set_config('a.b', lower(?), TRUE), pg_advisory_xact_lock(1)
            NONE        | POSTGRESQL | SELECT f(a := $1), $fn$ ; SET $$ $fn$
            NONE        | MYSQL      | SELECT @@version, @a
            NONE        | MYSQL      | LOAD DATA INFILE 'f' INTO TABLE t
            NONE        | MYSQL      | INSERT INTO t VALUES ('it\\'s broken; use the other')
            NONE        | MYSQL      | SET STATEMENT max_statement_time = 1 FOR SELECT a FROM t FOR UPDATE
            NONE        | POSTGRESQL | SELECT 1 WHERE a LIKE ? ESCAPE '\\' AND b = 'stop; reset it'
            NONE        | H2         | SELECT '\\', 'stop; reset it', '\\'
            TRANSACTION | OTHER      | {? = call f(?)}
            TRANSACTION | POSTGRESQL | select 1;begin isolation level serializable
            TRANSACTION | MYSQL      | COMMIT AND CHAIN
            SESSION     | OTHER      | alter session set current_schema = a
            SESSION     | OTHER      | /* /* */ nested */ SET a = 1
            SESSION     | OTHER      | /* /* flat */ SET a = 1
            SESSION     | OTHER      | SELECT a INTO #scratch FROM t
            SESSION     | OTHER      | CREATE TABLE #scratch (a INT)
            SESSION     | OTHER      | PRAGMA foreign_keys = off
            SESSION     | OTHER      | BEGIN EXECUTE IMMEDIATE 'x'; END;
            SESSION     | POSTGRESQL | SET local.tenant = 1
            SESSION     | POSTGRESQL | SET SESSION AUTHORIZATION app
            SESSION     | POSTGRESQL | SET LOCAL a = 1; RESET ALL
            SESSION     | POSTGRESQL | SELECT pg_catalog.set_config('a.b', 'true', ?)
            SESSION     | POSTGRESQL | SELECT "set_config"('a.b', 'c', false)
            SESSION     | POSTGRESQL | SELECT set_config('a.b', set_config('c.d', 'e', false), true)
            SESSION     | POSTGRESQL | SELECT pg_advisory_lock(1)
            SESSION     | POSTGRESQL | SELECT 1 INTO TEMP scratch
            SESSION     | POSTGRESQL | CREATE OR REPLACE TEMP VIEW v AS SELECT 1
            SESSION     | POSTGRESQL | CREATE TABLE pg_temp.scratch (a INT)
            SESSION     | POSTGRESQL | DECLARE c CURSOR WITH HOLD FOR SELECT 1
            SESSION     | POSTGRESQL | LISTEN news
            SESSION     | POSTGRESQL | SELECT 1 # 2; SET a.b = 1
            SESSION     | MYSQL      | SET LOCAL sql_mode = ''
            SESSION     | MYSQL      | SET TRANSACTION READ ONLY
            SESSION     | MYSQL      | LOCK TABLES t WRITE
            SESSION     | MYSQL      | SELECT GET_LOCK('a', 0)
            SESSION     | MYSQL      | /*M!100100 USE other */
            SESSION     | MYSQL      | SET STATEMENT max_statement_time = 1 FOR SET @a = 1
            SESSION     | MYSQL      | SELECT '\\'; USE other; SELECT '
            SESSION     | MYSQL      | GET DIAGNOSTICS @rows = ROW_COUNT
            SESSION     | POSTGRESQL | EXPLAIN ANALYZE CREATE TEMP TABLE scratch AS SELECT 1
            SESSION     | OTHER      | SET a = q'[it's]'
            SESSION     | MYSQL      | SET @a = 1 /*!999999 it's skipped */
            SESSION     | MYSQL      | XA START 'a'
            SESSION     | MYSQL      | CALL p(@out)
            """)
    void tellsWhatSqlLeavesBehind(SqlEffect effect, Dialect dialect, String sql) {
        assertThat(SqlScanner.effectOf(sql, dialect)).isEqualTo(effect);
    }

    @Test
    void copesWithAnyTextAndNeverLosesALeadingChange() {
        List<String> pieces = List.of(
                "'",
                "\"",
                "`",
                "\\",
                "/*",
                "*/",
                "/*!",
                "--",
                "#",
                "$",
                "$a$",
                "\n",
                ";",
                "(",
                ")",
                "@",
                ":=",
                "E",
                " ",
                "\u00e9",
                "\0",
                "set_config",
                "SET",
                "BEGIN",
                "1");
        Random random = new Random(20270102);
        for (int round = 0; round < 20_000; round++) {
            StringBuilder noise = new StringBuilder();
            random.ints(random.nextInt(12), 0, pieces.size()).forEach(index -> noise.append(pieces.get(index)));
            for (Dialect dialect : Dialect.values()) {
                assertThat(SqlScanner.effectOf("BEGIN;" + noise, dialect)).isNotEqualTo(SqlEffect.NONE);
            }
        }
    }

    @Test
    void findsAChangeAtTheEndOfMegabytes() {
        String sql = "INSERT INTO t VALUES " + "('a\\\\', $1, /* c */ 2),".repeat(200_000) + "(0); SET a = 1";
        for (Dialect dialect : Dialect.values()) {
            assertThat(SqlScanner.effectOf(sql, dialect)).isEqualTo(SqlEffect.SESSION);
        }
    }
}
