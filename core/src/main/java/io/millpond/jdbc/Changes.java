package io.millpond.jdbc;

/** What a borrower may have done to a connection, as bits of an {@code int}. */
final class Changes {
    /** Something that needs no more than a look at auto-commit and at whether the connection is open. */
    static final int TOUCHED = 1;

    /** A transaction may be open although auto-commit is on. */
    static final int TRANSACTION = 1 << 1;

    /** The session may have changed in a way that JDBC cannot undo. */
    static final int SESSION = 1 << 2;

    /** The connection must not be used again. */
    static final int BROKEN = 1 << 3;

    private static final int FIRST_SETTING = 1 << 4;

    static final int ANY_SETTING = -FIRST_SETTING;

    private Changes() {}

    @SuppressWarnings("EnumOrdinal") // as EnumSet does
    static int of(Setting setting) {
        return FIRST_SETTING << setting.ordinal();
    }

    static int of(SqlEffect effect) {
        if (effect == SqlEffect.NONE) {
            return 0;
        }
        return effect == SqlEffect.TRANSACTION ? TRANSACTION : TRANSACTION | SESSION;
    }
}
