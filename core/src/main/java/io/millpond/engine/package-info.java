/**
 * The pool engine. It knows nothing of the public API, which reaches it through {@link io.millpond.engine.Engine}.
 *
 * <h2>One word of truth</h2>
 *
 * Each resource has an {@code Entry} with one state word: a generation, a phase and five flags. Whoever takes it out of
 * a free phase by a CAS owns the resource. Everything else (affinity lists, queues, slot sets) only points at entries,
 * and may be out of date. Each loan advances the generation, so an ended loan can never be mistaken for a later one.
 *
 * <pre>
 *   phase    meaning                        may become
 *   HELD     in one pool thread's hands     any other; a new entry starts here
 *   IDLE     free                           LENT, HELD, RESTING
 *   LENT     on loan                        IDLE, HELD; once its borrower has stored its end, as IDLE
 *   RESTING  free, but the last choice      LENT, HELD
 *   SEATED   set aside in a lane            HELD
 *   DEAD     destroyed, or about to be
 * </pre>
 *
 * <h2>A hit is one CAS and one store</h2>
 *
 * A thread first tries the entries that it released lately ({@code Affinity}). An entry taken that way keeps its node
 * in the idle queue, and its QUEUED flag says so. Its release has nothing to enqueue, so the borrower ends the loan by
 * storing the loan's stamp in a second word, {@code returned}. A LENT entry whose stamp is there is free.
 *
 * <p>Only a lease's acquiring thread may use that store, and only while the entry is STORABLE. Any other thread that
 * ends such a loan clears that flag for good, so a store that arrives late can never overwrite a newer one. Tickets,
 * and leases that a worker delivered, always end by a CAS.
 *
 * <h2>No lost wake-up</h2>
 *
 * A caller that misses polls the queues ({@code Stock}), and clears QUEUED on each busy entry that it meets. A waiter
 * does the same after it has joined the line, so by the time it parks, every release must take the slow path. That path
 * publishes the entry, fences, and looks at the line. One side always sees the other.
 *
 * <p>There are two exceptions. A borrower stores and then reads the state, with no fence between, so it and the poller
 * can both miss. The poller therefore keeps the entry on a {@code Watchlist} for a millisecond, which every search
 * covers. A store drains far sooner; should one not, the {@code Sweeper} finds the entry. And a node that a stalled
 * thread holds, or has blocked in its queue, keeps its flag. For both, the housekeeper searches each millisecond while
 * anyone waits.
 *
 * <h2>Barge, then hand off</h2>
 *
 * While the oldest waiter is a thread younger than {@code fairAfter}, a release frees the entry and nudges that waiter,
 * and a running thread may get there first. The entry is then CONTESTED, so that thread reads the clock at each
 * release, even if the waiter gets no processor. After that, releases go straight to the waiter and newcomers queue up
 * ({@code Handoff}). A waiter that is awake anyway asks for its turn early, and futures and lanes never compete. Anyone
 * may run {@code pump}, so a stalled thread withholds only the entry in its hands.
 *
 * <h2>Everything slow is elsewhere</h2>
 *
 * Creating, checking, destroying and ageing are decided in rounds of {@code Upkeep}, by one thread at a time, and the
 * hooks run on {@code Workers}. A thread that stalls in a round delays those for its pool, but no loan of a free
 * entry. A loan reads no clock: the sweeper samples generations to learn what is idle or leaked.
 *
 * <h2>Memory order</h2>
 *
 * A loan ends with a CAS on the state or a release store to {@code returned}. The next one begins with a volatile read
 * of that word and a CAS, which orders one holder's writes before the next holder's reads. Affinity lists are plain
 * memory, as a wrong hint only costs a miss.
 *
 * <p>An entry enters and leaves a lane by an atomic write to its state, and only the lane's thread uses it in between.
 * That thread's fast path reads plain fields alone. Whoever rules an entry out then signals the {@code Lanes}, which
 * turns their fast paths off; a loan that is ordered after that call sees it, and any other soon does.
 */
@NullMarked
package io.millpond.engine;

import org.jspecify.annotations.NullMarked;
