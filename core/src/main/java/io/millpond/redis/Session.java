package io.millpond.redis;

import java.util.Arrays;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;

/**
 * A connection's state on the server, worked out from the commands sent and the replies read. Only the holder touches
 * it, with one exception: a subscriber's commands come from other threads, and by then it is spoiled for good.
 */
final class Session {
    private final byte[] homeDatabase;

    private long unreadReplies;
    private boolean inMulti;
    private boolean watching;
    private boolean awayFromHome;
    private boolean spoiled;

    /** The flags above assume that the server obeyed. While this is set, an error reply puts them in doubt. */
    private boolean assumesSuccess;

    Session(int database) {
        this.homeDatabase = Protocol.toByteArray(database);
    }

    void sent(CommandArguments command) {
        unreadReplies++;
        Effect effect = Effect.of(command);
        if (effect == Effect.NONE) {
            return;
        }
        assumesSuccess = true;
        switch (effect) {
            case SELECT ->
                // Inside MULTI it may never run, so it cannot count as coming home.
                awayFromHome = inMulti
                        || command.size() != 2
                        || !Arrays.equals(command.get(1).getRaw(), homeDatabase);
            case MULTI -> inMulti = true;
            case END_MULTI -> {
                inMulti = false;
                watching = false;
            }
            case WATCH -> watching = true;
            case UNWATCH -> watching = false;
            default -> spoil();
        }
    }

    void replied() {
        unreadReplies--;
    }

    void refused(String error) {
        unreadReplies--;
        // READONLY comes from a primary that a fail-over has demoted. A new connection may find its successor.
        if (assumesSuccess || error.startsWith("READONLY") || error.startsWith("NOAUTH")) {
            spoil();
        }
    }

    void spoil() {
        spoiled = true;
    }

    /** Whether at most a {@code SELECT} and an {@code UNWATCH} stand between this and a new connection. */
    boolean isRestorable() {
        return !spoiled && !inMulti && unreadReplies == 0;
    }

    boolean isAwayFromHome() {
        return awayFromHome;
    }

    boolean isWatching() {
        return watching;
    }

    /** Call once every reply has been read and the state is the configured one. */
    void settled() {
        assumesSuccess = false;
    }
}
