package io.millpond.bench.plan;

import static io.millpond.bench.pools.Contender.AGROAL;
import static io.millpond.bench.pools.Contender.BARE_COMPLETIONS;
import static io.millpond.bench.pools.Contender.BARE_HAND_OFF;
import static io.millpond.bench.pools.Contender.BARE_LOANS;
import static io.millpond.bench.pools.Contender.BARE_REDIS;
import static io.millpond.bench.pools.Contender.BARE_TIMED;
import static io.millpond.bench.pools.Contender.BARE_WORDS;
import static io.millpond.bench.pools.Contender.BEECP;
import static io.millpond.bench.pools.Contender.CAS_AND_STORE;
import static io.millpond.bench.pools.Contender.COMMONS;
import static io.millpond.bench.pools.Contender.COMMONS_KEYED;
import static io.millpond.bench.pools.Contender.CONNECT_PER_REQUEST;
import static io.millpond.bench.pools.Contender.CONNECT_PER_THREAD;
import static io.millpond.bench.pools.Contender.HIKARI;
import static io.millpond.bench.pools.Contender.HIKARI_BAG;
import static io.millpond.bench.pools.Contender.JEDIS;
import static io.millpond.bench.pools.Contender.MILLPOND;
import static io.millpond.bench.pools.Contender.MILLPOND_JDBC;
import static io.millpond.bench.pools.Contender.MILLPOND_KEYED;
import static io.millpond.bench.pools.Contender.MILLPOND_LANE;
import static io.millpond.bench.pools.Contender.MILLPOND_REDIS;
import static io.millpond.bench.pools.Contender.MILLPOND_TICKETS;
import static io.millpond.bench.pools.Contender.NO_POOL;
import static io.millpond.bench.pools.Contender.QUEUE_FAIR;
import static io.millpond.bench.pools.Contender.QUEUE_UNFAIR;
import static io.millpond.bench.pools.Contender.REACTOR;
import static io.millpond.bench.pools.Contender.STORMPOT;
import static io.millpond.bench.pools.Contender.STORMPOT_NO_EXPIRY;
import static io.millpond.bench.pools.Contender.STORMPOT_OWN_TAP;
import static io.millpond.bench.pools.Contender.STORMPOT_VIRTUAL;

import io.millpond.bench.measure.Figure;
import io.millpond.bench.pools.Contender;
import io.millpond.bench.workloads.Async;
import io.millpond.bench.workloads.AtRest;
import io.millpond.bench.workloads.Burst;
import io.millpond.bench.workloads.Contention;
import io.millpond.bench.workloads.Cross;
import io.millpond.bench.workloads.Latency;
import io.millpond.bench.workloads.Loop;
import io.millpond.bench.workloads.OneShot;
import io.millpond.bench.workloads.Redis;
import io.millpond.bench.workloads.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Every row, with its contenders and targets. Thread counts follow the number of cores. */
public final class Catalogue {
    private static final String NO_ESCAPE_ANALYSIS = "-XX:-DoEscapeAnalysis";

    private final int cores;

    /** The rows for a machine with this many cores. Contention needs two. */
    public Catalogue(int cores) {
        this.cores = Math.max(2, cores);
    }

    /** All rows, in the order of the report. */
    public List<Row> rows() {
        List<Row> rows = new ArrayList<>(List.of(
                cycle("cycle/one-thread", 1),
                cycle("cycle/all-cores", cores),
                nested(),
                window(64),
                window(4096),
                cross(),
                hot(),
                io(),
                virtual(),
                oneShot(),
                async("async/no-wait", "each request finds a free resource", 0),
                async("async/waiting", "64 requests always wait for 8 resources", 64),
                keyed(10),
                keyed(10_000),
                ticketCycle(),
                ticketCross(),
                lane(),
                latency(),
                jdbc("jdbc/connection", "Get and close a connection", "cycle"),
                jdbc(
                        "jdbc/statement",
                        "Get a connection, prepare, run and close a statement, and close it",
                        "statement"),
                redis("redis/plain", false),
                redis("redis/tls", true),
                burst(),
                manyIdlePools(),
                oneHugeIdlePool()));
        rows.addAll(Cliffs.rows(cores));
        return rows;
    }

    private static Row cycle(String id, int threads) {
        return Row.of(
                        id,
                        text("Acquire, use and release, on %s", threads(threads)),
                        Kind.LOOP,
                        loop("cycle", threads),
                        against(STORMPOT, STORMPOT_NO_EXPIRY, STORMPOT_OWN_TAP, CAS_AND_STORE))
                .heldTo(
                        faster(4, STORMPOT),
                        faster(2, HIKARI_BAG),
                        faster(1, STORMPOT_NO_EXPIRY),
                        beside(STORMPOT_OWN_TAP),
                        Limit.NO_GARBAGE);
    }

    private Row nested() {
        return Row.of(
                        "nested",
                        text("Hold four resources at once, on %d threads", cores),
                        Kind.LOOP,
                        loop("nested", cores),
                        against(STORMPOT_NO_EXPIRY))
                .heldTo(fasterThanAll(2));
    }

    private Row window(int size) {
        int threads = Math.min(cores, size / 4);
        return Row.of(
                        "window/" + size,
                        text("%d threads keep 3/4 of %,d resources on loan, and return the oldest", threads, size),
                        Kind.DEEP_LOOP,
                        Job.of(Window.class, "slide").on(threads).with("size", size),
                        against(STORMPOT_NO_EXPIRY, MILLPOND_TICKETS, BARE_LOANS))
                .heldTo(fasterThanAll(2), beside(BARE_LOANS));
    }

    private Row cross() {
        return Row.of(
                        "cross",
                        text(
                                "Acquire on one thread and release on another, with up to %d loans between them",
                                Cross.RING),
                        Kind.LOOP,
                        crossing(),
                        against(STORMPOT_NO_EXPIRY))
                .heldTo(fasterThanAll(2.5));
    }

    private Row hot() {
        return Row.of(
                        "hot",
                        text("%d threads share one resource, and hold it for 0.3 µs", 8 * cores),
                        Kind.WAITS,
                        crowd("hot", 8 * cores, 1),
                        against(STORMPOT_NO_EXPIRY, BARE_HAND_OFF))
                .heldTo(
                        new Ratio(Figure.RATE, 1, Rivals.STARVING_NO_ONE),
                        new Ratio(Figure.WORST, 1, Rivals.FAST_AND_STARVING_NO_ONE),
                        Limit.NO_ONE_STARVED);
    }

    private Row io() {
        return parking("io", "threads", 32 * cores, 4 * cores, STORMPOT_NO_EXPIRY);
    }

    private static Row virtual() {
        return parking("virtual", "virtual threads", 10_000, 64, STORMPOT_VIRTUAL)
                .onVirtualThreads();
    }

    private static Row parking(String id, String threads, int callers, int size, Contender stormpot) {
        return Row.of(
                        id,
                        text("%,d %s share %d resources, and hold each through a 100 µs park", callers, threads, size),
                        Kind.WAITS,
                        crowd(id, callers, size),
                        against(stormpot, BARE_HAND_OFF, BARE_TIMED))
                .heldTo(
                        new Ratio(Figure.WORST, 10, Rivals.BEST),
                        // Strictly in order, reactor-pool already has about the least worst wait that its rate allows.
                        Ratio.shown(Figure.WORST, Rivals.BEST.without(REACTOR)),
                        fasterThanAll(0.95),
                        beside(BARE_TIMED),
                        Limit.NO_ONE_STARVED);
    }

    private Row oneShot() {
        return Row.of(
                        "one-shot",
                        "A new virtual thread for every loan. The rate and costs include the thread",
                        Kind.ONE_SHOT,
                        Job.of(OneShot.class, "batch").with("size", Math.max(64, 4 * cores)),
                        against(STORMPOT_VIRTUAL, NO_POOL, BARE_WORDS))
                .onVirtualThreads()
                .heldTo(
                        new Ratio(Figure.ADDED, 2, Rivals.BEST),
                        Ratio.shown(Figure.ADDED, Rivals.named(BARE_WORDS.id())));
    }

    private static Row async(String id, String load, int waiters) {
        Row row = Row.of(
                id,
                "An event loop borrows without blocking; " + load,
                Kind.LOOP,
                Job.of(Async.class, "turn").with("size", 8).with("waiters", waiters),
                waiters == 0 ? List.of(MILLPOND, REACTOR) : List.of(MILLPOND, REACTOR, BARE_COMPLETIONS));
        return waiters == 0 ? row.heldTo(faster(2, REACTOR)) : row.heldTo(faster(2, REACTOR), beside(BARE_COMPLETIONS));
    }

    private Row keyed(int keys) {
        return Row.of(
                        "keyed/" + keys,
                        text("%d threads borrow from %,d keys at random", cores, keys),
                        Kind.DEEP_LOOP,
                        loop("cycle", cores).with("size", cores).with("keys", keys),
                        List.of(MILLPOND_KEYED, COMMONS_KEYED))
                .heldTo(faster(10, COMMONS_KEYED));
    }

    private static Row ticketCycle() {
        return Row.of(
                        "tickets/cycle",
                        "As cycle on one thread, with escape analysis off",
                        Kind.LOOP,
                        loop("cycle", 1).withFlags(NO_ESCAPE_ANALYSIS),
                        List.of(MILLPOND_TICKETS, MILLPOND, STORMPOT, STORMPOT_NO_EXPIRY))
                .heldTo(faster(2.5, STORMPOT), Ratio.shown(Figure.RATE, Rivals.BEST), Limit.NO_GARBAGE);
    }

    private Row ticketCross() {
        return Row.of(
                        "tickets/cross",
                        "As cross, with escape analysis off",
                        Kind.LOOP,
                        crossing().withFlags(NO_ESCAPE_ANALYSIS),
                        List.of(MILLPOND_TICKETS, STORMPOT_NO_EXPIRY))
                .heldTo(Ratio.shown(Figure.RATE, Rivals.BEST), Limit.NO_GARBAGE);
    }

    private static Row lane() {
        return Row.of(
                        "lane",
                        "As cycle on one thread that has a lane, with escape analysis off",
                        Kind.LOOP,
                        loop("cycle", 1).withFlags(NO_ESCAPE_ANALYSIS),
                        List.of(MILLPOND_LANE, STORMPOT_NO_EXPIRY, STORMPOT_OWN_TAP, NO_POOL))
                .heldTo(fasterThanAll(4), Limit.NO_GARBAGE);
    }

    private static Row latency() {
        return Row.of(
                "latency",
                "The time of each loan on one thread. Each includes the cost of the clock, which no-pool shows alone",
                Kind.LATENCY,
                Job.of(Latency.class, "timed"),
                List.of(
                        MILLPOND,
                        MILLPOND_TICKETS,
                        MILLPOND_LANE,
                        STORMPOT,
                        STORMPOT_NO_EXPIRY,
                        STORMPOT_OWN_TAP,
                        NO_POOL));
    }

    private Row jdbc(String id, String action, String method) {
        return Row.of(
                        id,
                        text("%s, on %d threads and a driver that does nothing", action, cores),
                        Kind.DEEP_LOOP,
                        loop(method, cores),
                        List.of(MILLPOND_JDBC, HIKARI, AGROAL, BEECP))
                .heldTo(fasterThanAll(3));
    }

    private static Row redis(String id, boolean tls) {
        String description = text(
                "100 threads send `SET` over 10 %s connections to a real server. Times are of whole "
                        + "requests; CPU and memory are the client's",
                tls ? "TLS" : "plain");
        Row row = Row.of(
                id,
                description,
                Kind.REQUESTS,
                Job.of(Redis.class, "set").with("callers", 100).with("size", 10).with("tls", tls),
                List.of(MILLPOND_REDIS, JEDIS, BARE_REDIS, CONNECT_PER_REQUEST, CONNECT_PER_THREAD));
        Rivals jedis = Rivals.named(JEDIS.id());
        Ratio unpooled = beside(CONNECT_PER_REQUEST);
        return tls
                ? row.heldTo(beside(JEDIS), Ratio.shown(Figure.P999, jedis), unpooled)
                : row.heldTo(faster(1, JEDIS), new Ratio(Figure.P999, 10, jedis), beside(BARE_REDIS), unpooled);
    }

    private static Row burst() {
        return Row.of(
                        "burst",
                        "50 callers each need a resource from an empty pool, and one takes 150 ms to make",
                        Kind.BURST,
                        Job.of(Burst.class, "arrive").with("callers", 50).with("createMillis", 150),
                        List.of(MILLPOND, HIKARI, AGROAL, BEECP, STORMPOT_NO_EXPIRY, COMMONS, REACTOR))
                .heldTo(
                        new Ratio(Figure.ALL_SERVED, 5, Rivals.named(HIKARI.id())),
                        Ratio.shown(Figure.ALL_SERVED, Rivals.BEST));
    }

    private static Row manyIdlePools() {
        return atRest(
                "at-rest/many-pools",
                "1,000 idle pools of 5",
                1000,
                5,
                new Limit(Figure.THREADS, 100, "no thread per pool (100 at most)"));
    }

    private static Row oneHugeIdlePool() {
        return atRest(
                "at-rest/huge-pool",
                "One idle pool of 1,000,000",
                1,
                1_000_000,
                new Limit(Figure.FOOTPRINT, 256, "256 B at most"));
    }

    private static Row atRest(String id, String description, int pools, int size, Limit limit) {
        return Row.of(
                        id,
                        description,
                        Kind.REST,
                        Job.of(AtRest.class, "idle")
                                .with("pools", pools)
                                .with("size", size)
                                .withFlags("-Xmx1g"), // A million outgrow the quick mode's heap.
                        List.of(MILLPOND))
                .heldTo(new Limit(Figure.IDLE_CPU, Math.nextDown(1.0), "under 1%"), limit);
    }

    /** With resources to spare, even when each thread holds four. */
    static Job loop(String method, int threads) {
        return Job.of(Loop.class, method).on(threads).with("size", Math.max(16, 8 * threads));
    }

    private Job crossing() {
        int pairs = cores / 2;
        return Job.of(Cross.class, "pass").on(pairs).with("size", 2 * Cross.RING * pairs);
    }

    private static Job crowd(String method, int callers, int size) {
        return Job.of(Contention.class, method).with("callers", callers).with("size", size);
    }

    /** Millpond's leases, the given contenders, and the other pools that hold any object. */
    private static List<Contender> against(Contender... particular) {
        return Stream.of(
                        List.of(MILLPOND),
                        List.of(particular),
                        List.of(HIKARI_BAG, COMMONS, QUEUE_UNFAIR, QUEUE_FAIR, REACTOR))
                .flatMap(List::stream)
                .sorted()
                .toList();
    }

    private static Ratio faster(double factor, Contender peer) {
        return new Ratio(Figure.RATE, factor, Rivals.named(peer.id()));
    }

    private static Ratio beside(Contender other) {
        return Ratio.shown(Figure.RATE, Rivals.named(other.id()));
    }

    private static Ratio fasterThanAll(double factor) {
        return new Ratio(Figure.RATE, factor, Rivals.BEST);
    }

    private static String threads(int count) {
        return count == 1 ? "one thread" : count + " threads";
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String text(String format, Object... arguments) {
        return String.format(Locale.ROOT, format, arguments);
    }
}
