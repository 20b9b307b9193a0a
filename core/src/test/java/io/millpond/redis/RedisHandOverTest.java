package io.millpond.redis;

import static io.millpond.network.ConnectionAudit.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millpond.network.Background;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.AbstractTransaction;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPubSub;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.Transaction;
import redis.clients.jedis.commands.ProtocolCommand;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/** Whatever one borrower leaves behind, the next finds a clean, logged-in connection. */
@ParameterizedClass
@EnumSource(
        value = RedisProtocol.class,
        names = {"RESP2", "RESP3"})
class RedisHandOverTest extends SharedRedisFixture {
    private static final String WATCHED = "watched";

    @Test
    void selectAndWatchAreUndoneOnTheSameConnection() {
        open(1);
        long id = connectionId();
        leave(jedis -> jedis.select(5));
        leave(jedis -> jedis.watch(WATCHED));
        leave(jedis -> jedis.pipelined().select(0));
        leave(jedis -> raw(jedis, "sElEcT 7"));
        pool.client().executeCommand(command("watch " + WATCHED));
        pool.client().executeCommand(command("select 1"));
        assertClean();
        assertThat(connectionId()).isEqualTo(id);
    }

    @Test
    void anOpenTransactionIsNeverRunNorInherited() {
        open(1);
        leave(jedis -> jedis.multi().set("k", "uncommitted"));
        leave(jedis -> raw(jedis, "multi", "set k uncommitted"));
        assertThat(pool.client().get("k")).isNull();
    }

    @Test
    void unreadRepliesAreNotInherited() {
        open(1);
        leave(jedis -> new Pipeline(jedis).get("abandoned"));
        leave(jedis -> {
            jedis.getConnection().sendCommand(command("echo first"));
            jedis.getConnection().sendCommand(command("echo second"));
            jedis.getConnection().getOne();
        });
        leave(jedis -> {
            jedis.getConnection().setSoTimeout(20);
            assertThat(catchThrowable(() -> raw(jedis, "blpop empty 0"))).isInstanceOf(JedisConnectionException.class);
        });
    }

    @Test
    void aSubscriptionIsNotInherited() {
        open(1);
        leave(jedis -> assertThat(catchThrowable(() -> jedis.subscribe(
                        new JedisPubSub() {
                            @Override
                            public void onSubscribe(String channel, int count) {
                                throw new IllegalArgumentException("the listener gave up");
                            }
                        },
                        "news")))
                .hasMessage("the listener gave up"));
    }

    @Test
    void noRawCommandsEffectIsInherited() {
        open(1);
        for (String line : List.of(
                "subscribe news",
                "PSUBSCRIBE n*",
                "ssubscribe news",
                "unsubscribe a b",
                "monitor",
                "reset",
                "quit",
                "auth default admin-password",
                "hello 2",
                "hello 3",
                "client setname mine",
                "client no-evict on",
                "client tracking on",
                "script debug yes")) {
            leave(jedis -> raw(jedis, line));
            pool.client().executeCommand(command(line));
            assertClean();
        }
        leave(jedis -> jedis.getConnection().sendCommand(command("client reply off")));
    }

    @Test
    void aRefusedCommandDoesNotCountAsHavingCleanedUp() {
        open(1);
        leave(jedis -> refused(jedis, "watch " + WATCHED, "exec"));
        leave(jedis -> refused(jedis, "watch " + WATCHED, "unwatch now"));
        leave(jedis -> refused(jedis, "multi", "discard now"));
        leave(jedis -> raw(jedis, "select 1", "multi", "select " + DATABASE, "discard"));
    }

    @Test
    void aConnectionThatCannotBeRestoredIsReplaced() {
        open(1);
        long id = connectionId();
        try (Jedis admin = connectAsAdmin()) {
            try (Jedis jedis = pool.getResource()) {
                jedis.watch(WATCHED);
                admin.aclSetUser("app", "-unwatch");
            }
            admin.aclSetUser("app", "+unwatch");
        }
        assertThat(connectionId()).isNotEqualTo(id);
    }

    @Test
    void aChangedTimeoutOrADisconnectIsNotInherited() {
        open(1);
        leave(jedis -> jedis.getConnection().setSoTimeout(1));
        leave(Jedis::disconnect);
        leave(jedis -> jedis.getConnection().setBroken());
    }

    @Test
    void randomSequencesLeaveNothingBehind() {
        open(1);
        List<String> lines = List.of(
                "select 1",
                "select " + DATABASE,
                "select nowhere",
                "multi",
                "multi",
                "exec",
                "discard",
                "watch " + WATCHED,
                "unwatch",
                "incr n",
                "nonsense",
                "client id");
        for (int seed = 0; seed < 150; seed++) {
            Random random = new Random(seed);
            List<String> sequence = random.ints(1 + random.nextInt(5), 0, lines.size())
                    .mapToObj(lines::get)
                    .toList();
            try (Jedis jedis = pool.getResource()) {
                Connection connection = jedis.getConnection();
                sequence.forEach(line -> connection.sendCommand(command(line)));
                connection.getMany(sequence.size() - (random.nextInt(10) == 0 ? 1 : 0));
            }
            assertThat(catchThrowable(this::assertClean))
                    .as("after %s", sequence)
                    .isNull();
        }
    }

    @Test
    void nothingKeptPastALoanCanTouchTheNext() {
        open(1);
        long id = connectionId();
        Jedis stale = pool.getResource();
        Pipeline pipelineOfJedis = stale.pipelined();
        Transaction transactionOfJedis = new Transaction(stale.getConnection(), false);
        stale.close();
        Pipeline pipelineOfClient = pool.client().pipelined();
        pipelineOfClient.close();
        AbstractTransaction transactionOfClient = pool.client().transaction(false);
        transactionOfClient.close();

        try (Jedis next = pool.getResource()) {
            List<Runnable> uses = List.of(
                    () -> stale.set("k", "stale"),
                    stale::connect,
                    () -> stale.getConnection().getOne(),
                    () -> stale.getConnection().setSoTimeout(1),
                    () -> pipelineOfJedis.set("k", "stale"),
                    () -> pipelineOfClient.set("k", "stale"),
                    transactionOfJedis::multi,
                    () -> transactionOfClient.set("k", "stale"));
            uses.forEach(use ->
                    assertThatIllegalStateException().isThrownBy(use::run).withMessageContaining("loan"));
            stale.getConnection().setBroken();
            stale.disconnect();
            stale.close();
            pipelineOfClient.close();
            transactionOfClient.close();

            assertThat(stale.isConnected()).isFalse();
            assertThat(pool.stats().active()).isEqualTo(1);
            assertThat(next.get("k")).isNull();
        }
        assertThat(connectionId()).isEqualTo(id);
    }

    @Test
    void closingOnAnotherThreadEndsABlockedCommandAndItsConnection() throws Exception {
        open(1);
        Jedis jedis = pool.getResource();
        Background<Throwable> blocked = new Background<>(() -> catchThrowable(() -> jedis.blpop(0, "empty")));
        awaitBlockedClient();
        jedis.close();
        assertThat(blocked.result()).isInstanceOfAny(JedisConnectionException.class, IllegalStateException.class);
        assertClean();
    }

    @Test
    void anInterruptedVirtualThreadCostsOnlyItsOwnConnection() throws Exception {
        assumeTrue(Runtime.version().feature() >= 21, "Only a virtual thread's read can be interrupted");
        open(3);
        await("all are connected", () -> pool.stats().idle() == 3);
        Background<Boolean> reader = new Background<>(() -> {
            try (Jedis bystander = pool.getResource()) {
                bystander.ping();
                assertThat(catchThrowable(() -> pool.client().blpop(0, "empty")))
                        .isInstanceOf(JedisConnectionException.class);
            }
            return Thread.interrupted();
        });
        awaitBlockedClient();
        reader.interrupt();
        assertThat(reader.result()).as("the interrupt is still set").isTrue();
        await("it is replaced", () -> pool.stats().idle() == 3);
        assertThat(pool.stats().destroyed()).isEqualTo(1);
    }

    private void awaitBlockedClient() throws Exception {
        try (Jedis admin = connectAsAdmin()) {
            await("a client is blocked", () -> admin.info("clients").contains("blocked_clients:1"));
        }
    }

    private void leave(Consumer<Jedis> mess) {
        try (Jedis jedis = pool.getResource()) {
            mess.accept(jedis);
        }
        assertClean();
    }

    private void assertClean() {
        try (Jedis jedis = pool.getResource()) {
            assertThat(jedis.echo("mine")).isEqualTo("mine");
            jedis.set(WATCHED, "touched"); // would flag a watching connection as dirty
            assertThat(jedis.clientInfo().strip().split(" ", -1))
                    .contains("name=orders", "flags=N", "db=" + DATABASE, "sub=0", "psub=0", "multi=-1", "user=app")
                    .contains("resp=" + protocol.version());
            assertThat(jedis.getConnection().getSoTimeout()).isEqualTo(PATIENT_MILLIS);
        }
    }

    private static void refused(Jedis jedis, String accepted, String refused) {
        raw(jedis, accepted);
        assertThat(catchThrowable(() -> raw(jedis, refused))).isInstanceOf(JedisDataException.class);
    }

    private static void raw(Jedis jedis, String... lines) {
        for (String line : lines) {
            String[] words = line.split(" ", -1);
            jedis.sendCommand(named(words[0]), Arrays.copyOfRange(words, 1, words.length));
        }
    }

    private static CommandArguments command(String line) {
        List<String> words = List.of(line.split(" ", -1));
        return new CommandArguments(named(words.get(0))).addObjects(words.subList(1, words.size()));
    }

    private static ProtocolCommand named(String name) {
        return () -> name.getBytes(UTF_8);
    }
}
