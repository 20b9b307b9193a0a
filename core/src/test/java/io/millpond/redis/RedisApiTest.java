package io.millpond.redis;

import static io.millpond.network.ConnectionAudit.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millpond.PoolClosedException;
import io.millpond.PoolException;
import io.millpond.PoolTimeoutException;
import io.millpond.network.Background;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.AbstractTransaction;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPubSub;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.Response;
import redis.clients.jedis.ScanIteration;
import redis.clients.jedis.Transaction;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.params.ZParams;
import redis.clients.jedis.params.ZRangeParams;
import redis.clients.jedis.resps.Tuple;

/** The Jedis API on the pool, and what a well-behaved loan costs. */
@ParameterizedClass
@EnumSource(
        value = RedisProtocol.class,
        names = {"RESP2", "RESP3"})
class RedisApiTest extends SharedRedisFixture {
    @Test
    void commandsPipelinesAndTransactionsShareOneConnection() {
        open(1);
        RedisClient client = pool.client();
        client.zadd("scores", 1.5, "a");
        assertThat(client.zrangeWithScores("scores", 0, -1)).containsExactly(new Tuple("a", 1.5));
        assertThatThrownBy(() -> client.get("scores")).isInstanceOf(JedisDataException.class);

        Response<Long> counted;
        try (Pipeline pipeline = client.pipelined()) {
            pipeline.get("scores"); // an error in a pipeline
            counted = pipeline.incr("n");
        }
        assertThat(counted.get()).isEqualTo(1);
        try (AbstractTransaction transaction = client.transaction(false)) {
            transaction.watch("n");
            transaction.multi();
            transaction.incr("n");
            assertThat(transaction.exec()).containsExactly(2L);
        }
        try (AbstractTransaction abandoned = client.multi()) {
            abandoned.incr("n");
        }
        try (Jedis jedis = pool.getResource()) {
            assertThat(jedis.getDB()).isEqualTo(DATABASE);
            Transaction transaction = jedis.multi();
            transaction.zrangeWithScores("scores", 0, -1);
            assertThat(transaction.exec()).containsExactly(List.of(new Tuple("a", 1.5)));
            assertThat(jedis.get("n")).isEqualTo("2");
        }
        assertThat(client.blpop(0.01, "empty")).isNull();
        assertThat(client.eval("return 7")).isEqualTo(7L);
        assertThat(pool.stats().created()).isEqualTo(1);
    }

    @Test
    void aPooledJedisReadsRepliesAsAPlainOneDoes() {
        open(1);
        pool.client().zadd("z", Map.of("a", 1.0, "b", 2.5));
        pool.client().hset("h", "field", "value");
        List<Function<Jedis, Object>> reads = List.of(
                jedis -> jedis.zrangeWithScores("z", 0, -1),
                jedis -> jedis.zrangeWithScores("missing", 0, -1),
                jedis -> jedis.zrangeWithScores("z", ZRangeParams.zrangeByScoreParams(2, 3)),
                jedis -> jedis.zunionWithScores(new ZParams(), "z", "z"),
                jedis -> new HashSet<>(jedis.zrandmemberWithScores("z", 2)),
                jedis -> jedis.zscan("z", "0").getResult(),
                jedis -> jedis.hrandfieldWithValues("h", 1),
                jedis -> new String(
                        jedis.hrandfieldWithValues("h".getBytes(UTF_8), 1)
                                .get(0)
                                .getValue(),
                        UTF_8),
                jedis -> jedis.hgetAll("h"),
                jedis -> jedis.configGet("databases"));
        try (Jedis pooled = pool.getResource();
                Jedis plain = new Jedis(address(server), login().build())) {
            reads.forEach(read -> assertThat(read.apply(pooled)).isEqualTo(read.apply(plain)));
            assertThat(pooled.zpopmax("z", 1)).containsExactly(new Tuple("b", 2.5));
        }
    }

    @Test
    void aCleanLoanSendsNothingOfItsOwn() {
        open(1);
        try (Jedis admin = connectAsAdmin()) {
            admin.configResetStat();
            pool.client().set("k", "v");
            pool.getResource().close();
            try (Jedis jedis = pool.getResource()) {
                jedis.watch("k");
                jedis.unwatch();
                jedis.select(1);
                jedis.select(DATABASE);
            }
            assertThat(admin.info("commandstats").lines().skip(1).map(line -> line.replaceAll(",.*", "")))
                    .containsExactlyInAnyOrder(
                            "cmdstat_config|resetstat:calls=1",
                            "cmdstat_set:calls=1",
                            "cmdstat_watch:calls=1",
                            "cmdstat_unwatch:calls=1",
                            "cmdstat_select:calls=2");
        }
    }

    @Test
    void aScanHoldsNoConnectionBetweenBatches() {
        open(1);
        try (Pipeline pipeline = pool.client().pipelined()) {
            for (int i = 0; i < 500; i++) {
                pipeline.set("key:" + i, "v");
            }
        }
        ScanIteration abandoned = pool.client().scanIteration(10, "key:*");
        abandoned.nextBatch();
        assertThat(abandoned.isIterationCompleted()).isFalse();
        assertThat(pool.client().scanIteration(10, "key:*").collect(new HashSet<>()))
                .hasSize(500);
    }

    @Test
    void aSubscriberGetsMessagesAndCanBeStoppedFromAnotherThread() throws Exception {
        open(2);
        List<String> messages = new CopyOnWriteArrayList<>();
        CountDownLatch subscribed = new CountDownLatch(1);
        JedisPubSub listener = new JedisPubSub() {
            @Override
            public void onSubscribe(String channel, int count) {
                subscribed.countDown();
            }

            @Override
            public void onMessage(String channel, String message) {
                messages.add(message);
            }
        };
        Background<Object> subscriber = new Background<>(() -> {
            pool.client().subscribe(listener, "news");
            return null;
        });
        subscribed.await();
        assertThat(pool.client().publish("news", "hello")).isEqualTo(1);
        await("the message arrives", () -> messages.equals(List.of("hello")));
        listener.unsubscribe();
        subscriber.result();
        assertThatThrownBy(() -> listener.subscribe("late")).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void closingAJedisSendsThePipelineLeftOpenOnIt() {
        open(1);
        Response<String> status;
        try (Jedis jedis = pool.getResource()) {
            status = jedis.pipelined().set("k", "written");
        }
        assertThat(status.get()).isEqualTo("OK");
        assertThat(pool.client().get("k")).isEqualTo("written");
        assertThat(pool.stats().created()).isEqualTo(1);
    }

    @Test
    void closingTheClientLeavesThePoolOpen() {
        open(1);
        pool.client().close();
        assertThat(pool.client().ping()).isEqualTo("PONG");
    }

    @Test
    void aCallThatGetsNoConnectionThrowsThePoolsException() {
        RedisPool closed = RedisPool.open(
                address(server),
                login().build(),
                size(1).acquireTimeout(Duration.ofMillis(20)).build());
        try (closed;
                Jedis held = closed.getResource()) {
            assertThatThrownBy(() -> closed.client().ping()).isInstanceOf(PoolTimeoutException.class);
            Thread.currentThread().interrupt();
            assertThatThrownBy(closed::getResource)
                    .isInstanceOf(PoolException.class)
                    .hasCauseInstanceOf(InterruptedException.class);
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThatThrownBy(closed::getResource).isInstanceOf(PoolClosedException.class);
        open(1);
    }
}
