package io.millpond.bench.pools;

import static io.millpond.bench.pools.MillpondLeases.lifecycle;
import static io.millpond.bench.pools.MillpondLeases.sized;

import java.time.Duration;
import java.util.Locale;

/** A pool with particular settings. */
public enum Contender {
    MILLPOND(Side.MILLPOND, "Leases; default settings but for the size"),
    MILLPOND_TICKETS(Side.MILLPOND, "Tickets"),
    MILLPOND_LANE(Side.MILLPOND, "A lane of four resources"),
    MILLPOND_KEYED(Side.MILLPOND, "`KeyedPool`"),
    MILLPOND_JDBC(Side.MILLPOND, "`MillpondDataSource`"),
    MILLPOND_REDIS(Side.MILLPOND, "`RedisPool.client()`"),
    MILLPOND_USE(Side.MILLPOND, "`Pool.use`"),
    MILLPOND_VALIDATE(Side.MILLPOND, "A `validate` hook"),
    MILLPOND_VALIDATE_ALWAYS(Side.MILLPOND, "A `validate` hook that runs on every loan"),
    MILLPOND_RESET(Side.MILLPOND, "A `reset` hook"),
    MILLPOND_HOLD_TIMING(Side.MILLPOND, "`holdTiming` on"),
    MILLPOND_METRICS(Side.MILLPOND, "JMX on, and Micrometer meters that are read ten times a second"),
    MILLPOND_MIXED(Side.MILLPOND, "Four pools of four types at one call site"),

    STORMPOT(Side.PEER, "Stormpot 4.1, padded, with its default expiry"),
    STORMPOT_NO_EXPIRY(Side.PEER, "Stormpot 4.1, padded, with expiry and background checks off"),
    STORMPOT_OWN_TAP(Side.PEER, "As stormpot-no-expiry, and each thread keeps its own single-threaded tap"),
    STORMPOT_VIRTUAL(Side.PEER, "As stormpot-no-expiry, through its tap for virtual threads"),
    HIKARI(Side.PEER, "HikariCP 7.1.0, with no metrics or leak detection"),
    HIKARI_BAG(Side.PEER, "The bare `ConcurrentBag` of HikariCP 7.1.0, with padded entries"),
    COMMONS(Side.PEER, "Commons Pool 2.13.1, with JMX and detailed statistics off"),
    COMMONS_KEYED(Side.PEER, "As commons, keyed, with `reuseCapacityOnReturn` off"),
    QUEUE_FAIR(Side.PEER, "A fair `ArrayBlockingQueue`"),
    QUEUE_UNFAIR(Side.PEER, "An unfair `ArrayBlockingQueue`"),
    REACTOR(Side.PEER, "reactor-pool 1.3.0, with no eviction or timeout"),
    AGROAL(Side.PEER, "Agroal 3.2.1, with metrics and statement tracking off"),
    BEECP(Side.PEER, "BeeCP 5.2.1, unfair, with thread-local caching and a semaphore as large as the pool"),
    JEDIS(Side.PEER, "The pool in Jedis 8.0.2, with checks, eviction, JMX and detailed statistics off"),

    NO_POOL(Side.BASELINE, "The benchmark with no loan in it"),
    CAS_AND_STORE(Side.BASELINE, "One uncontended CAS and one release store"),
    BARE_WORDS(Side.BASELINE, "One CAS and one release store, on one of a few words chosen by thread id"),
    BARE_LOANS(
            Side.BASELINE, "One CAS, one store and one small object for each loan, with no search for a free resource"),
    BARE_HAND_OFF(Side.BASELINE, "Callers served strictly in order, each by one park and one unpark, with no deadline"),
    BARE_TIMED(Side.BASELINE, "As bare-hand-off, but each park has a timeout, as a deadline needs"),
    BARE_REDIS(Side.BASELINE, "As bare-hand-off, over plain Jedis connections"),
    BARE_COMPLETIONS(Side.BASELINE, "A queue of futures for one event loop, completed by a worker that never sleeps"),
    CONNECT_PER_REQUEST(Side.BASELINE, "Jedis, with a new connection for each request and no greeting"),
    CONNECT_PER_THREAD(Side.BASELINE, "Jedis, with a connection for each thread");

    /** A contender's part in a comparison. A baseline shows the scale, and no target is set against it. */
    public enum Side {
        MILLPOND,
        PEER,
        BASELINE
    }

    private static final String STORMPOT_LENDER = Contender.class.getPackageName() + ".StormpotLender";

    private final Side side;
    private final String settings;

    Contender(Side side, String settings) {
        this.side = side;
        this.settings = settings;
    }

    /** Its name on the command line and in reports. */
    public String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Its part in a comparison. */
    public Side side() {
        return side;
    }

    /** How it is set up, as Markdown. */
    public String settings() {
        return settings;
    }

    /** Whether it cannot run before JDK 21. */
    public boolean needsJdk21() {
        return name().startsWith(STORMPOT.name());
    }

    /** Opens a pool. */
    public Lender open(Spec spec) throws Exception {
        return switch (this) {
            case MILLPOND -> new MillpondLeases(spec);
            case MILLPOND_TICKETS -> new MillpondTickets(spec);
            case MILLPOND_LANE -> new MillpondLanes(spec);
            case MILLPOND_KEYED -> new KeyedLender.Millpond(spec);
            case MILLPOND_JDBC -> JdbcLender.millpond(spec);
            case MILLPOND_REDIS -> RedisLender.millpond(spec);
            case MILLPOND_USE -> new MillpondLeases.ByFunction(spec);
            case MILLPOND_VALIDATE -> new MillpondLeases(lifecycle(spec).validate(resource -> true), sized(spec));
            case MILLPOND_VALIDATE_ALWAYS ->
                new MillpondLeases(
                        lifecycle(spec).validate(resource -> true), sized(spec).validateAfterIdle(Duration.ZERO));
            case MILLPOND_RESET -> new MillpondLeases(lifecycle(spec).reset(resource -> {}), sized(spec));
            case MILLPOND_HOLD_TIMING ->
                new MillpondLeases(lifecycle(spec), sized(spec).holdTiming(true));
            case MILLPOND_METRICS -> new MillpondWatched(spec);
            case MILLPOND_MIXED -> new MillpondMixed(spec);
            case STORMPOT, STORMPOT_NO_EXPIRY, STORMPOT_OWN_TAP, STORMPOT_VIRTUAL ->
                Class.forName(STORMPOT_LENDER)
                        .asSubclass(Lender.class)
                        .getDeclaredConstructor(Spec.class, Contender.class)
                        .newInstance(spec, this);
            case HIKARI -> JdbcLender.hikari(spec);
            case HIKARI_BAG -> new BagLender(spec);
            case COMMONS -> new CommonsLender(spec);
            case COMMONS_KEYED -> new KeyedLender.Commons(spec);
            case QUEUE_FAIR -> new QueueLender(spec, true);
            case QUEUE_UNFAIR -> new QueueLender(spec, false);
            case REACTOR -> new ReactorLender(spec);
            case AGROAL -> JdbcLender.agroal(spec);
            case BEECP -> JdbcLender.beeCp(spec);
            case JEDIS -> RedisLender.jedis(spec);
            case NO_POOL -> new NoPool();
            case CAS_AND_STORE -> new NoPool.CasAndStore();
            case BARE_WORDS -> new NoPool.SharedWords();
            case BARE_LOANS -> new NoPool.BareLoans();
            case BARE_HAND_OFF -> new BareHandOff(spec.createAll(), false);
            case BARE_TIMED -> new BareHandOff(spec.createAll(), true);
            case BARE_REDIS -> RedisLender.handedOff(spec);
            case BARE_COMPLETIONS -> new BareCompletions(spec.createAll());
            case CONNECT_PER_REQUEST -> new RedisLender.PerRequest(spec);
            case CONNECT_PER_THREAD -> new RedisLender.PerThread(spec);
        };
    }
}
