package io.millpond.engine;

import org.jspecify.annotations.Nullable;

/** What the pool notes about a resource, apart from its state. These fields also pad the state word from the front. */
abstract class EntryRecord {
    final Engine engine;
    final int slot;
    final int shard;

    /** How many refreshes came before this resource's creation began. */
    final int epoch;

    /** Null once destroyed, and otherwise never changed. The state says whether it may be used. */
    @Nullable
    Object resource;

    /** The latest borrower, for reports only. It may lag behind the state. */
    @Nullable
    Thread holder;

    /** The latest borrower if it found this entry among its favourites, and otherwise null. */
    @Nullable
    Thread favouredBy;

    /** Where the latest loan began, under leak tracing. */
    @Nullable
    Throwable origin;

    /** Why the entry is to be destroyed. Written before the state says so. */
    Reason fate = Reason.CLOSED;

    /** It has passed a check. */
    boolean proven;

    /** When the latest loan began, under hold timing. */
    long lentAt;

    /** When the entry last went on the watchlist. */
    volatile long watchedAt;

    // Written only in upkeep rounds.

    /** The entry's activity when the sweeper last looked. */
    volatile long seenActivity;

    /** When the sweeper first saw that activity: no earlier than the event itself. */
    volatile long seenSince;

    /** When the resource was last known to work: no later than the event itself. A lane may read an older value. */
    long aliveAt;

    long expiresAt;
    volatile boolean checking;
    boolean awaitingKeepalive;
    boolean leakReported;

    EntryRecord(Engine engine, int slot, int shard, int epoch, @Nullable Object resource) {
        this.engine = engine;
        this.slot = slot;
        this.shard = shard;
        this.epoch = epoch;
        this.resource = resource;
    }
}
