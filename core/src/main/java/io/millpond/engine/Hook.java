package io.millpond.engine;

/** A kind of call into the user's code. */
public enum Hook {
    CREATE,
    VALIDATE,
    RESET,
    DESTROY,
    KEEP_ON,
    EXECUTOR
}
