package io.millpond.socket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.millpond.PoolConfig;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class SocketSettingsTest extends SocketFixture {
    @Override
    Wire wire() {
        return Wire.PLAIN;
    }

    @Test
    void aBadSettingIsRefusedByName() {
        SocketPool.Builder builder = SocketPool.builder();
        assertRefused("port", () -> builder.address("localhost", 0));
        assertRefused("port", () -> builder.address("localhost", 65_536));
        assertRefused("connectTimeout", () -> builder.connectTimeout(Duration.ZERO));
        assertRefused("readTimeout", () -> builder.readTimeout(Duration.ofSeconds(-1)));
        assertRefused("address", () -> builder.open(PoolConfig.defaults()));
        assertRefused("address", () -> builder.address("localhost", 1).openKeyed(PoolConfig.defaults(), 1));
        for (String host : List.of("", " ", "a b", "localhost:80", "tcp://user:hunter2@localhost", "a\nb")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> builder.address(host, 1))
                    .withMessageStartingWith("host")
                    .withMessageNotContaining("hunter2");
        }
    }

    @Test
    void hostsWorkAsPeopleTypeThem() {
        assertThat(new Endpoint(" Feed_1.Example.TEST\r\n", 1).checked()).hasToString("feed_1.example.test:1");
        assertThat(new Endpoint("[::1]", 1).checked()).isEqualTo(new Endpoint("::1", 1));
        assertThat(new Endpoint("FE80::1%Eth0", 1).checked().host()).endsWith("%Eth0");
    }

    @Test
    void timeoutsCanBeTurnedOff() throws Exception {
        pool = builder()
                .connectTimeout(PoolConfig.NEVER)
                .readTimeout(PoolConfig.NEVER)
                .open(size(1).acquireTimeout(PoolConfig.NEVER).build());
        server.peer(ask("who")).cutOff();
        assertThat(ask("hello")).isEqualTo("hello");
    }

    @Test
    void borrowersThatNeverCallDoneAreToldOnce() throws Exception {
        pool = SocketPool.open(
                "127.0.0.1", server.port(), size(1).name("forgetful").build());
        forgetDoneOften();
        assertThat(reminders()).singleElement().asString().contains("forgetful");
    }

    @Test
    void borrowersThatSometimesCallDoneAreNotTold() throws Exception {
        open(1);
        ask("hello");
        forgetDoneOften();
        assertThat(reminders()).isEmpty();
    }

    private void forgetDoneOften() throws Exception {
        for (int loan = 0; loan < 3 * DoneReminder.PATIENCE; loan++) {
            try (PooledSocket socket = pool.acquire()) {
                ask(socket, "hello");
            }
        }
    }

    private List<String> reminders() {
        return log.texts().stream().filter(line -> line.contains("done()")).toList();
    }

    private static void assertRefused(String setting, Runnable call) {
        assertThatIllegalArgumentException().isThrownBy(call::run).withMessageStartingWith(setting);
    }
}
