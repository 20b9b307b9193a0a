package io.millpond.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.millpond.PoolConfig;
import java.net.URLEncoder;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;

class RedisUriTest {
    @ParameterizedTest
    @CsvSource({
        "redis://cache,                   redis://cache:6379/0",
        "' RediSS://cache:1/12/ ',        rediss://cache:1/12",
        "redis://app:secret@my_cache_1/3, redis://my_cache_1:6379/3",
        "redis://[::1]:7000?protocol=3,   redis://::1:7000/0"
    })
    void urisWorkAsPeopleTypeThem(String text, String parsed) {
        assertThat(RedisUri.parse(text)).hasToString(parsed);
    }

    @ParameterizedTest
    @CsvSource({
        "cache:6379,                       must start with",
        "'',                               must start with",
        "http://:hunter2@cache,            must start with",
        "redis:hunter2,                    must have a host",
        "redis://:hunter2@,                must have a host",
        "redis://app:hunter2,              numeric port",
        "redis://:hunter2@cache:70000,     port from 1",
        "redis://:hunter2@cache/one,       database number",
        "redis://:hunter2@cache/-1,        database number",
        "redis://app:1/hunter2@cache,      database number",
        "redis://app:1?hunter2@cache,      query",
        "redis://cache?password=hunter2,   query",
        "redis://app:1#hunter2@cache,      fragment",
        "redis://app:@cache,               no password",
        "redis://:hunter2 x@cache,         malformed",
        "redis://:hunter2%zz@cache,        malformed"
    })
    void aBadUriIsRefusedWithoutBeingQuoted(String text, String complaint) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RedisPool.open(text, PoolConfig.defaults()))
                .withMessageContaining(complaint)
                .withMessageNotContaining("hunter2")
                .withNoCause();
    }

    @Test
    void anyEncodedUserAndPasswordComeBackUnchanged() {
        Random random = new Random(32);
        for (int round = 0; round < 500; round++) {
            String user = word(random);
            String password = word(random);
            JedisClientConfig config = RedisUri.parse("redis://" + encoded(user) + ":" + encoded(password) + "@cache")
                    .clientConfig()
                    .build();
            assertThat(config.getUser()).isEqualTo(user);
            assertThat(config.getPassword()).isEqualTo(password);
        }
    }

    @Test
    void aNegativeDatabaseIsRefusedByName() {
        JedisClientConfig config =
                DefaultJedisClientConfig.builder().database(-1).build();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RedisPool.open(new HostAndPort("127.0.0.1", 1), config, PoolConfig.defaults()))
                .withMessageStartingWith("database");
    }

    private static String word(Random random) {
        String alphabet = "ab1:@/?#%+ &=[]é水";
        StringBuilder word = new StringBuilder();
        random.ints(1 + random.nextInt(8), 0, alphabet.length()).forEach(index -> word.append(alphabet.charAt(index)));
        return word.toString();
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
