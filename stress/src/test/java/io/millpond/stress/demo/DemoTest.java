package io.millpond.stress.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DemoTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @ParameterizedTest
    @ValueSource(strings = {"", " --jdbc jdbc:h2:mem:demo;DB_CLOSE_DELAY=-1;USER=sa;PASSWORD=hunter2"})
    void aShortRunComparesPooledWithConnectPerRequest(String server) {
        assertThat(demo("--threads 8 --size 2 --duration 200ms" + server))
                .as(err.toString())
                .isZero();
        assertThat(out.toString())
                .containsPattern("replies +active \\d+ +idle \\d+ +waiting \\d+")
                .containsPattern("pooled +[\\d,]+( +[\\d,.]+ ms){3}")
                .containsPattern("connect per request +[\\d,]+( +[\\d,.]+ ms){3}")
                .contains("matched their requests", "Connections made: 2 against")
                .doesNotContain("hunter2");
    }

    @Test
    void helpNamesEveryOption() {
        assertThat(demo("--help")).isZero();
        assertThat(out.toString()).contains("--threads", "--size", "--duration", "--redis", "--jdbc");
    }

    @ParameterizedTest
    @CsvSource({
        "--threads 0,                                 --threads must be",
        "--threads many,                              --threads",
        "--size -1,                                   --size must be",
        "--size=0,                                    --size must be",
        "--size redis://:hunter2@127.0.0.1,           --size",
        "--password hunter2,                          unknown option --password",
        "--password=hunter2,                          unknown option --password",
        "hunter2,                                     no option",
        "--size,                                      --size",
        "--duration 0,                                --duration must be",
        "--duration soon,                             --duration",
        "--reddis redis://:hunter2@127.0.0.1,         --reddis",
        "--redis redis://:hunter2@127.0.0.1:none,     port",
        "--redis redis://127.0.0.1 --jdbc jdbc:h2:mem:, together",
        "--jdbc postgres://app:hunter2@127.0.0.1/db,  jdbc:"
    })
    void aBadOptionIsNamed(String arguments, String complaint) {
        assertThat(demo(arguments)).isEqualTo(2);
        assertThat(err.toString()).contains(complaint, "--help").doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--redis redis://app:hunter2@127.0.0.1:PORT",
                "--jdbc jdbc:postgresql://127.0.0.1:PORT/db?user=app&password=hunter2"
            })
    void aServerThatIsDownIsReportedWithoutThePassword(String arguments) throws Exception {
        try (Socket notListening = new Socket()) {
            notListening.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0));
            assertThat(demo(arguments.replace("PORT", Integer.toString(notListening.getLocalPort()))))
                    .isEqualTo(1);
        }
        assertThat(err.toString()).contains("refused").doesNotContain("hunter2");
    }

    @Test
    void aWrongReplyFailsTheRun() {
        Run run = new Run(number -> number == 7 ? 8 : number, Long.MAX_VALUE);
        assertThatThrownBy(() -> run.drive(2, Duration.ofHours(1), StatusLine.hidden()))
                .hasRootCauseMessage("request 7 got the reply 8");
    }

    @Test
    void aRunStopsAtItsLimitOfRequests() throws Exception {
        AtomicLong asked = new AtomicLong();
        Run run = new Run(
                number -> {
                    asked.incrementAndGet();
                    return number;
                },
                1000);
        assertThat(run.drive(8, Duration.ofHours(1), StatusLine.hidden()).requests())
                .isEqualTo(1000);
        assertThat(asked).hasValue(1000);
    }

    private int demo(String arguments) {
        return Demo.run(new PrintWriter(out), new PrintWriter(err), false, arguments.split(" ", -1));
    }
}
