package io.millpond.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millpond.PoolConfig;
import java.io.StringReader;
import java.time.Duration;
import java.util.Properties;
import org.junit.jupiter.api.Test;

/** The examples in docs/settings.md. */
class SettingsExampleTest {
    @Test
    void unsetValuesFollowTheSetOnes() {
        PoolConfig config = PoolConfig.builder()
                .name("orders")
                .maxSize(16)
                .acquireTimeout(Duration.ofMillis(250))
                .maxLifetime(PoolConfig.NEVER)
                .build();
        PoolConfig smaller = config.toBuilder().maxSize(2).build(); // minIdle follows, to 2

        assertThat(config.minIdle()).isEqualTo(5);
        assertThat(smaller.minIdle()).isEqualTo(2);
        assertThat(smaller.acquireTimeout()).hasMillis(250);
    }

    @Test
    void settingsAsText() throws Exception {
        Properties properties = new Properties();
        properties.load(new StringReader("""
                max-size = 16
                acquire-timeout = 250ms
                max-lifetime = never
                """));

        PoolConfig config = PoolConfig.from(properties);

        assertThat(config.maxSize()).isEqualTo(16);
        assertThat(config.acquireTimeout()).hasMillis(250);
        assertThat(config.maxLifetime()).isEqualTo(PoolConfig.NEVER);
        assertThatThrownBy(() -> config.toBuilder().set("maxSise", "4")).hasMessageContaining("maxSize");
    }
}
