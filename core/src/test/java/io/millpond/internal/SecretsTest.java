package io.millpond.internal;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SecretsTest {
    @Test
    void masksThePasswordInEveryUrlFormAndKeepsTheHost() {
        for (String url : List.of(
                "redis://:hunter2@myhost:6379/0",
                "redis://hunter2@myhost",
                "rediss://app:hunter2@myhost",
                "jdbc:mysql://app:p@ss/hunter2?x@myhost/db",
                "jdbc:mysql://app:123/hunter2@myhost/db",
                "jdbc:postgresql://myhost:5432/db?user=me@corp&password=hunter2&ssl=true",
                "jdbc:postgresql://myhost/db?sslpassword=hunter2",
                "jdbc:h2:tcp://myhost/db;USER=sa;PASSWORD = hunter2;MODE=MySQL",
                "jdbc:sqlserver://myhost;password={a;b}}hunter2};encrypt=true",
                "jdbc:db2://myhost:50000/db:user=app;pwd=hunter2;",
                "jdbc:mysql://(password=hunter2,host=myhost)/db",
                "jdbc:mysql://address=(password=hunter2)(host=myhost)/db",
                "jdbc:oracle:thin:app/hunter2@myhost:1521:db",
                "jdbc:any://myhost?accessToken=hunter2")) {
            String scrubbed = Secrets.NONE.andUrl(url).scrub("cannot parse " + url);
            assertFalse(scrubbed.contains("hunter2"), scrubbed);
            assertTrue(scrubbed.contains("myhost"), scrubbed);
        }
    }

    @Test
    void masksOtherSpellingsAndPieces() {
        Secrets secrets = Secrets.NONE.andUrl("redis://app:left%2Fright@host");
        assertEquals("**** **** bad port ****", secrets.scrub("left/right LEFT%2FRIGHT bad port left"));
    }

    @Test
    void masksAShortSecretOnlyAsAWord() {
        assertEquals("bad password ****", Secrets.NONE.and("a").scrub("bad password a"));
    }

    @Test
    void findsSecretSettingsByName() {
        Secrets secrets = Secrets.NONE.andSettings(
                Map.of("trustStorePassword", "hunter2", "user", "app", "passwordRequired", "true"));
        assertEquals("app **** true", secrets.scrub("app hunter2 true"));
    }

    @Test
    void masksAUrlThatOnlyTheFailureQuotes() {
        Exception copy = Secrets.NONE.scrub(new IOException("no driver for jdbc:any://host?password=hunter2 here"));
        assertEquals("java.io.IOException: no driver for jdbc:any://host?password=**** here", copy.getMessage());
    }

    @Test
    void masksAnError() {
        Exception copy = Secrets.NONE.and("hunter2").scrub(new AssertionError("hunter2"));
        assertEquals("java.lang.AssertionError: ****", copy.getMessage());
    }

    @Test
    void leavesACleanFailureAsItIs() {
        IOException failure = new IOException("refused");
        assertSame(failure, Secrets.NONE.and("hunter2").scrub(failure));
    }

    @Test
    void masksCausesSuppressedAndChainedFailuresEvenInACycle() {
        SQLException failure = new SQLException("outer", "08001", 7);
        IOException cause = new IOException("cause hunter2", failure);
        failure.initCause(cause);
        cause.addSuppressed(new IllegalStateException("suppressed hunter2"));
        failure.setNextException(new SQLException("next hunter2"));

        SQLException copy =
                assertInstanceOf(SQLException.class, Secrets.NONE.and("hunter2").scrub(failure));

        StringWriter printed = new StringWriter();
        copy.printStackTrace(new PrintWriter(printed));
        assertFalse(printed.toString().contains("hunter2"));
        assertTrue(printed.toString().contains("java.io.IOException: cause ****"));
        assertTrue(printed.toString().contains("suppressed ****"));
        assertTrue(copy.getNextException().getMessage().endsWith("next ****"));
        assertEquals("08001", copy.getSQLState());
        assertEquals(7, copy.getErrorCode());
        assertArrayEquals(failure.getStackTrace(), copy.getStackTrace());
    }
}
