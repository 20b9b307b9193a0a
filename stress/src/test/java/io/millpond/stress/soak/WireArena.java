package io.millpond.stress.soak;

import io.millpond.ManagedPool;
import io.millpond.PoolConfig;
import io.millpond.PoolException;
import io.millpond.stress.rig.Fault;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/** An adapter on a real server. A request may fail while the server is down, but a reply may never be wrong. */
final class WireArena extends Arena {
    private static final int SIZE = 4;

    private final ManagedPool pool;
    private final Exchange exchange;
    private final LongAdder replies = new LongAdder();
    private final LongAdder failures = new LongAdder();

    /** Has the server echo a token, and returns the reply, or what was wrong with the connection. */
    interface Exchange {
        /** A messy caller leaves the connection in a state that its next borrower must not see. */
        String echo(String token, boolean messy) throws IOException, SQLException, InterruptedException;
    }

    WireArena(Crew crew, ManagedPool pool, Exchange exchange) {
        super(crew);
        this.pool = pool;
        this.exchange = exchange;
    }

    static PoolConfig settings(String name) {
        return PoolConfig.builder()
                .name(name)
                .maxSize(SIZE)
                .minIdle(1)
                .acquireTimeout(Duration.ofMillis(500))
                .keepalive(Duration.ofSeconds(1))
                .maxBackoff(Duration.ofMillis(200))
                .build();
    }

    @Override
    ManagedPool pool() {
        return pool;
    }

    @Override
    int size() {
        return SIZE;
    }

    @Override
    void startCallers() {
        crew.startCallers(pool.name(), SIZE + 2, Duration.ofMillis(5), this::call);
    }

    @Override
    void audit() {
        crew.await(this::call, Fault.LOST, pool.name() + " never recovered");
        crew.verdict.requireEqual(0, pool.stats().active(), Fault.LOST, "the number that " + pool.name() + " has out");
        CompletableFuture<Void> done = pool.shutdown();
        crew.await(done::isDone, Fault.LOST, pool.name() + " never closed");
        long created = pool.stats().created();
        crew.verdict.requireEqual(created, pool.stats().destroyed(), Fault.LOST, pool.name() + "'s destroyed");
        System.out.println(pool.name() + ": " + replies + " replies checked, " + failures + " requests failed, "
                + created + " connections");
    }

    private boolean call() {
        String token = Long.toHexString(ThreadLocalRandom.current().nextLong());
        try {
            String reply = exchange.echo(token, Crew.below(20) == 0);
            crew.verdict.require(token.equals(reply), Fault.WRONG_REPLY, pool.name() + " answered " + reply);
            replies.increment();
            crew.loans.increment();
            return true;
        } catch (JedisDataException refusedByServer) {
            crew.verdict.report(Fault.WRONG_REPLY, pool.name() + " answered " + refusedByServer);
        } catch (IOException | SQLException | JedisException | PoolException | InterruptedException outage) {
            failures.increment();
        }
        return false;
    }
}
