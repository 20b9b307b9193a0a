package io.millpond.redis;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;

/** A {@code Jedis} for one loan. */
final class PooledJedis extends Jedis {
    /** The latest pipeline, until one of the threads that may race to close has taken it. */
    private final AtomicReference<@Nullable Pipeline> openPipeline = new AtomicReference<>();

    private int database;

    PooledJedis(LoanedConnection connection, int database) {
        super(connection);
        this.database = database;
    }

    @Override
    public Pipeline pipelined() {
        Pipeline pipeline = super.pipelined();
        openPipeline.set(pipeline);
        return pipeline;
    }

    @Override
    public String select(int index) {
        String status = super.select(index);
        database = index;
        return status;
    }

    @Override
    public int getDB() {
        return database;
    }

    /** Syncs an open pipeline first, as Jedis's own pool does: its commands may not have been sent yet. */
    @Override
    public void close() {
        try (LoanedConnection loan = (LoanedConnection) connection) {
            Pipeline pipeline = openPipeline.getAndSet(null);
            if (pipeline != null && loan.isAtRest()) {
                pipeline.sync();
            }
        }
    }
}
