package io.millpond.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.args.Rawable;

/** What a command does to its connection's state on the server. Judged by name, so a raw command counts the same. */
enum Effect {
    NONE,
    SELECT,
    MULTI,
    /** {@code EXEC} or {@code DISCARD}, which also unwatch. */
    END_MULTI,
    WATCH,
    UNWATCH,
    /** A change that is not undone, or the end of one reply for each command. */
    LASTING;

    private static final Effect[] OF_KNOWN_COMMAND = Arrays.stream(Protocol.Command.values())
            .map(command -> ofName(text(command)))
            .toArray(Effect[]::new);

    /** Every other {@code CLIENT} subcommand, present or future, is taken to change the connection. */
    private static final Set<String> HARMLESS_CLIENT_SUBCOMMANDS =
            Set.of("ID", "INFO", "LIST", "GETNAME", "GETREDIR", "TRACKINGINFO", "PAUSE", "UNPAUSE", "UNBLOCK", "HELP");

    @SuppressWarnings("EnumOrdinal") // the table is built from the same enum
    static Effect of(CommandArguments command) {
        Rawable name = command.get(0);
        Effect effect = name instanceof Protocol.Command known ? OF_KNOWN_COMMAND[known.ordinal()] : ofName(text(name));
        if (effect != LASTING || command.size() < 2) {
            return effect;
        }
        return switch (text(name)) {
            case "CLIENT" -> HARMLESS_CLIENT_SUBCOMMANDS.contains(text(command.get(1))) ? NONE : LASTING;
            case "SCRIPT" -> text(command.get(1)).equals("DEBUG") ? LASTING : NONE;
            default -> LASTING;
        };
    }

    private static Effect ofName(String name) {
        return switch (name) {
            case "SELECT" -> SELECT;
            case "MULTI" -> MULTI;
            case "EXEC", "DISCARD" -> END_MULTI;
            case "WATCH" -> WATCH;
            case "UNWATCH" -> UNWATCH;
            case "SUBSCRIBE", "PSUBSCRIBE", "SSUBSCRIBE", "UNSUBSCRIBE", "PUNSUBSCRIBE", "SUNSUBSCRIBE" -> LASTING;
            case "MONITOR", "SYNC", "PSYNC", "REPLCONF", "QUIT", "RESET", "AUTH", "HELLO" -> LASTING;
            case "READONLY", "READWRITE", "ASKING", "CLIENT", "SCRIPT" -> LASTING;
            default -> NONE;
        };
    }

    private static String text(Rawable word) {
        return new String(word.getRaw(), US_ASCII).toUpperCase(Locale.ROOT);
    }
}
