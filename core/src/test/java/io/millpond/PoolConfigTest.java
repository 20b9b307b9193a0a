package io.millpond;

import static io.millpond.PoolConfig.NEVER;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import io.millpond.testing.Events;
import io.millpond.testing.ManualClock;
import io.millpond.testing.Resource;
import java.io.IOException;
import java.io.StringReader;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Executor;
import org.agrona.concurrent.IdleStrategy;
import org.agrona.concurrent.NanoClock;
import org.agrona.concurrent.YieldingIdleStrategy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Settings have safe defaults, and a bad one is refused by name. */
class PoolConfigTest {
    private static PoolConfig read(String file) throws IOException {
        Properties properties = new Properties();
        properties.load(new StringReader(file));
        return PoolConfig.from(properties);
    }

    private static List<Integer> sizesOf(PoolConfig config) {
        return List.of(config.maxSize(), config.minIdle(), config.initialSize());
    }

    private static Object valueOf(PoolConfig config, String setting) throws ReflectiveOperationException {
        return PoolConfig.class.getMethod(setting).invoke(config);
    }

    @ParameterizedTest
    @CsvSource({
        "maxSize, 20",
        "minIdle, 5",
        "initialSize, 5",
        "acquireTimeout, PT5S",
        "maxWaiters, 2147483647",
        "fairAfter, PT0.001S",
        "validateAfterIdle, PT0.5S",
        "validateOnRelease, false",
        "keepalive, PT30S",
        "idleTimeout, PT5M",
        "maxLifetime, PT30M",
        "callTimeout, PT30S",
        "leakThreshold, PT2M",
        "leakTracing, false",
        "reclaimLeaks, false",
        "failFast, false",
        "maxConcurrentCreates, 64",
        "minBackoff, PT0.01S",
        "maxBackoff, PT2S",
        "holdTiming, false",
        "jmx, false"
    })
    void theDefaultsAreAsDocumented(String setting, String value) throws Exception {
        assertThat(valueOf(PoolConfig.defaults(), setting)).hasToString(value);
    }

    @ParameterizedTest
    @MethodSource("io.millpond.PoolConfig#settingNames")
    void eachSettingHasABuilderMethodAndATextFormThatAgreeAndTouchNothingElse(String setting) throws Exception {
        Class<?> type = setting.equals("name")
                ? String.class
                : PoolConfig.class.getMethod(setting).getReturnType();
        Object value = Map.of(String.class, "orders", int.class, 7, boolean.class, true, Duration.class, ofMillis(70))
                .get(type);
        PoolConfig.Builder builder = PoolConfig.builder();

        PoolConfig.Builder.class.getMethod(setting, type).invoke(builder, value);

        for (PoolConfig config :
                List.of(builder.build(), builder.build().toBuilder().build(), read(setting + "=" + value))) {
            assertThat(valueOf(config, setting)).isIn(value, Optional.of(value));
            assertThat(config).hasToString("PoolConfig[" + setting + "=" + value + "]");
        }
    }

    @Test
    void unsetValuesFollowTheSetOnesAlsoAfterToBuilder() {
        PoolConfig small = PoolConfig.builder().maxSize(2).build();

        assertThat(sizesOf(small)).containsExactly(2, 2, 2);
        assertThat(sizesOf(small.toBuilder().maxSize(50).build())).containsExactly(50, 5, 5);
        assertThat(sizesOf(small.toBuilder().minIdle(1).build())).containsExactly(2, 1, 1);
        assertThat(sizesOf(PoolConfig.builder().minIdle(30).build())).containsExactly(30, 30, 30);
        assertThat(sizesOf(PoolConfig.builder().initialSize(30).build())).containsExactly(30, 5, 30);
        assertThat(PoolConfig.builder().minBackoff(ofSeconds(5)).build().maxBackoff())
                .isEqualTo(ofSeconds(5));
        assertThat(PoolConfig.builder().maxBackoff(ofMillis(1)).build().minBackoff())
                .isEqualTo(ofMillis(1));
    }

    @Test
    void aFixedPoolStaysFixedWhenItsSizeIsChanged() {
        PoolConfig config = PoolConfig.fixed(8).toBuilder().maxSize(12).build();

        assertThat(sizesOf(config)).containsExactly(12, 12, 12);
        assertThat(List.of(config.idleTimeout(), config.maxLifetime())).containsOnly(NEVER);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PoolConfig.fixed(0))
                .withMessageContaining("maxSize");
    }

    @Test
    void aConfigIsUntouchedByItsBuildersLaterChanges() {
        PoolConfig.Builder builder = PoolConfig.builder().maxSize(3);
        PoolConfig config = builder.build();

        builder.maxSize(4).housekeeper(Housekeeper.manual());
        config.toBuilder().maxSize(5);

        assertThat(config.maxSize()).isEqualTo(3);
        assertThat(config.housekeeper()).isSameAs(Housekeeper.shared());
    }

    @Test
    void toBuilderKeepsTheSettingsThatAreObjects() {
        Housekeeper housekeeper = Housekeeper.manual();
        Executor executor = Runnable::run;
        NanoClock clock = new ManualClock();
        IdleStrategy strategy = new YieldingIdleStrategy();
        PoolListener listener = new Events();

        PoolConfig config = PoolConfig.builder()
                .housekeeper(housekeeper)
                .executor(executor)
                .clock(clock)
                .idleStrategy(strategy)
                .listener(listener)
                .build()
                .toBuilder()
                .build();

        assertThat(config.housekeeper()).isSameAs(housekeeper);
        assertThat(config.executor()).containsSame(executor);
        assertThat(config.clock()).isSameAs(clock);
        assertThat(config.idleStrategy()).containsSame(strategy);
        assertThat(config.listener()).containsSame(listener);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "name=",
                "name=two\\nlines",
                "maxSize=0",
                "maxSize=1000001",
                "maxSize=99999999999",
                "maxSize=1,000",
                "maxSize=2.5",
                "maxSize=",
                "maxSize=unlimited",
                "minIdle=-1",
                "initialSize=-1",
                "maxWaiters=-1",
                "maxConcurrentCreates=0",
                "acquireTimeout=-1s",
                "acquireTimeout=",
                "fairAfter=-1ns",
                "validateAfterIdle=-1ms",
                "keepalive=0s",
                "idleTimeout=0s",
                "maxLifetime=0s",
                "callTimeout=0s",
                "leakThreshold=0s",
                "statusInterval=0s",
                "minBackoff=0s",
                "maxBackoff=never",
                "failFast=1",
                "failFast=",
                "jmx=maybe"
            })
    void aBadValueIsRefusedByName(String line) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(line))
                .withMessageStartingWith(line.substring(0, line.indexOf('=')) + " ");
    }

    @Test
    void theBuilderRefusesBadValuesToo() {
        PoolConfig.Builder builder = PoolConfig.builder();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.maxSize(0))
                .withMessageContaining("maxSize");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.keepalive(null))
                .withMessageContaining("keepalive");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.set("keepalive", null))
                .withMessageContaining("keepalive");
        assertThatNullPointerException().isThrownBy(() -> builder.clock(null)).withMessage("clock");
    }

    @ParameterizedTest
    @CsvSource({
        "minIdle=6, maxSize=5",
        "initialSize=6, maxSize=5",
        "minBackoff=2s, maxBackoff=1s",
        "reclaimLeaks=true, leakThreshold=never"
    })
    void settingsThatContradictEachOtherAreRefusedAndNotAdjusted(String one, String other) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(one + "\n" + other))
                .withMessageContainingAll(one.replaceAll("=.*", ""), other.replaceAll("=.*", ""));
    }

    @Test
    void aFileIsReadAsPeopleTypeIt() throws IOException {
        PoolConfig config = read(String.join(
                "\r\n",
                "\uFEFFName = orders ",
                "# sizes",
                "",
                "MAX_SIZE: 8\t",
                "  min-idle=+2 ",
                "AcquireTimeout = 2 S",
                "keep_alive=pt1m",
                "maxLifetime=Never",
                "maxWaiters=Unlimited",
                "failfast=YES "));

        assertThat(config)
                .hasToString("PoolConfig[name=orders, maxSize=8, minIdle=2, acquireTimeout=PT2S,"
                        + " maxWaiters=2147483647, keepalive=PT1M, maxLifetime=never, failFast=true]");
    }

    @Test
    void aNoBreakSpaceFromAWebPageIsASpace() throws IOException {
        PoolConfig config = read("name\u00a0=\u00a0orders\u00a0\nmaxSize=8\u00a0\nkeepalive=45\u202fs\njmx=\u00a0true");

        assertThat(config).hasToString("PoolConfig[name=orders, maxSize=8, keepalive=PT45S, jmx=true]");
    }

    @Test
    void letterCaseIsReadTheSameInEveryLocale() throws IOException {
        Locale usual = Locale.getDefault();
        Locale.setDefault(Locale.forLanguageTag("tr"));
        try {
            assertThat(read("IDLE_TIMEOUT=2 MINUTES").idleTimeout()).isEqualTo(ofMinutes(2));
        } finally {
            Locale.setDefault(usual);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "maxSzie, maxSize",
        "maximumPoolSize, maxSize",
        "minimumIdle, minIdle",
        "keepaliveTime, keepalive",
        "leakDetectionThreshold, leakThreshold",
        "poolName, name",
        "millpond.idle-timeout, idleTimeout"
    })
    void anUnknownKeyIsRefusedWithTheNearestOne(String key, String nearest) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(key + "=1"))
                .withMessageContaining(key)
                .withMessageEndingWith(nearest);
    }

    @Test
    void anUnknownKeysValueIsNotRepeated() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("password=" + Resource.SECRET))
                .withMessageNotContaining(Resource.SECRET);
    }

    @Test
    void aSettingGivenUnderTwoSpellingsIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("maxSize=1\nmax-size=2"))
                .withMessageContaining("maxSize is given twice");
    }

    @Test
    void defaultsAndValuesThatAreNotTextAreReadToo() {
        Properties defaults = new Properties();
        defaults.setProperty("minIdle", "1");
        defaults.setProperty("maxSize", "2");
        Properties properties = new Properties(defaults);
        properties.putAll(Map.of("maxSize", 9, "keepalive", NEVER, "callTimeout", ofSeconds(3), "failFast", true));

        assertThat(PoolConfig.from(properties))
                .hasToString("PoolConfig[maxSize=9, minIdle=1, keepalive=never, callTimeout=PT3S, failFast=true]");
    }
}
