package io.millpond.redis;

import io.millpond.Lease;
import io.millpond.internal.LoanGate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.BuilderFactory;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.CommandObject;
import redis.clients.jedis.Connection;
import redis.clients.jedis.JedisSocketFactory;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.RedisProtocol;

/**
 * The connection that a {@code Jedis}, pipeline, transaction or subscriber holds for one loan. It has no socket of its
 * own. All of Jedis's traffic goes through the few methods overridden here, which stop working when the loan ends.
 */
final class LoanedConnection extends Connection {
    private final Lease<RedisConnection> lease;
    private final RedisConnection target;
    private final LoanGate gate = new LoanGate();

    LoanedConnection(Lease<RedisConnection> lease, JedisSocketFactory sockets) {
        super(Connection.builder().socketFactory(sockets));
        this.lease = lease;
        this.target = lease.get();
        this.protocol = target.getRedisProtocol();
    }

    /** Ends a loan: the connection goes back in its configured state, or is destroyed. */
    static void giveBack(Lease<RedisConnection> lease, RedisConnection connection) {
        boolean restored = false;
        try {
            restored = connection.restore();
        } finally {
            if (restored) {
                lease.close();
            } else {
                lease.invalidate();
            }
        }
    }

    /** Whether the loan is live, the connection sound, and no other thread in a call on it. */
    boolean isAtRest() {
        return gate.isOpenAndEmpty() && !target.isBroken();
    }

    @Override
    public void close() {
        LoanGate.Ending ending = gate.end();
        if (ending == LoanGate.Ending.QUIET) {
            giveBack(lease, target);
        } else if (ending == LoanGate.Ending.IN_MID_CALL) {
            lease.invalidate();
        }
    }

    /** Ends the loan too, since a connection is never opened again. */
    @Override
    public void disconnect() {
        if (gate.end() != LoanGate.Ending.TOO_LATE) {
            lease.invalidate();
        }
    }

    @Override
    public void forceDisconnect() {
        disconnect();
    }

    @Override
    public void connect() {
        if (!gate.isOpen()) {
            throw ended();
        }
    }

    @Override
    public boolean isConnected() {
        return gate.isOpen() && target.isConnected();
    }

    @Override
    public boolean isBroken() {
        return !gate.isOpen() || target.isBroken();
    }

    @Override
    public void setBroken() {
        ifLive(target::setBroken);
    }

    @Override
    public int getSoTimeout() {
        return target.getSoTimeout();
    }

    @Override
    public void setSoTimeout(int millis) {
        run(() -> target.setSoTimeout(millis));
    }

    @Override
    public void setTimeoutInfinite() {
        run(target::setTimeoutInfinite);
    }

    /** Jedis calls this in {@code finally} blocks, where throwing would hide why the loan ended. */
    @Override
    public void rollbackTimeout() {
        ifLive(target::rollbackTimeout);
    }

    @Override
    public void sendCommand(CommandArguments command) {
        run(() -> {
            if (command.get(0) == Protocol.Command.HIMPORT) {
                target.spoil(); // Jedis records its field sets on this object, which does not outlive the loan
            }
            target.sendCommand(command);
        });
    }

    @Override
    protected void flush() {
        run(target::flush);
    }

    @Override
    protected @Nullable Object readProtocolWithCheckingBroken() {
        if (!gate.enter()) {
            throw ended();
        }
        try {
            return target.readProtocolWithCheckingBroken();
        } finally {
            gate.exit();
        }
    }

    /** A {@code Jedis} on a given connection assumes RESP2, where the pairs that RESP3 nests come flat. */
    @Override
    public <T> T executeCommand(CommandObject<T> command) {
        redis.clients.jedis.Builder<T> reader = command.getBuilder();
        boolean expectsFlatPairs = reader == BuilderFactory.TUPLE_LIST
                || reader == BuilderFactory.STRING_PAIR_LIST
                || reader == BuilderFactory.BINARY_PAIR_LIST;
        if (protocol == RedisProtocol.RESP3 && expectsFlatPairs) {
            return reader.build(flattened(executeCommand(command.getArguments())));
        }
        return super.executeCommand(command);
    }

    private static @Nullable Object flattened(@Nullable Object reply) {
        if (!(reply instanceof List<?> items)) {
            return reply;
        }
        List<Object> flat = new ArrayList<>();
        for (Object item : items) {
            flat.addAll(item instanceof List<?> pair ? pair : List.of(item));
        }
        return flat;
    }

    private void run(Runnable call) {
        if (!ifLive(call)) {
            throw ended();
        }
    }

    private boolean ifLive(Runnable call) {
        if (!gate.enter()) {
            return false;
        }
        try {
            call.run();
            return true;
        } finally {
            gate.exit();
        }
    }

    private static IllegalStateException ended() {
        return new IllegalStateException("The loan of this Redis connection has ended");
    }
}
