package io.millpond.testing;

import io.millpond.Lifecycle;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes fake resources, keeps track of every one, and fails or hangs as a test tells it to. */
public final class BackEnd {
    private static final Lifecycle.Action<Resource> NOTHING = resource -> {};

    private final Queue<Resource> made = new ConcurrentLinkedQueue<>();
    private final Queue<String> violations = new ConcurrentLinkedQueue<>();
    private final AtomicInteger attempts = new AtomicInteger();
    private final Occupancy total = new Occupancy();
    private final Map<Object, Occupancy> byKey = new ConcurrentHashMap<>();

    private volatile Lifecycle.Action<Resource> onCreate = NOTHING;
    private volatile Lifecycle.Action<Resource> onValidate = NOTHING;
    private volatile Lifecycle.Action<Resource> onReset = NOTHING;
    private volatile Lifecycle.Action<Resource> onDestroy = NOTHING;

    /** Resources from the start of their create to the end of their destroy. */
    private static final class Occupancy {
        final AtomicInteger now = new AtomicInteger();
        final AtomicInteger peak = new AtomicInteger();

        void add(int change) {
            peak.accumulateAndGet(now.addAndGet(change), Math::max);
        }
    }

    /** Has only create and destroy hooks. */
    public Lifecycle<Resource> plain() {
        return plain("");
    }

    public Lifecycle<Resource> plain(Object key) {
        return Lifecycle.of(() -> create(key), this::destroy);
    }

    public Lifecycle<Resource> validating() {
        return plain().validate(this::validate);
    }

    public Lifecycle<Resource> resetting() {
        return plain().reset(this::reset);
    }

    /** The action runs inside each create, on the resource that it is about to return. */
    public void onCreate(Lifecycle.Action<Resource> action) {
        onCreate = action;
    }

    public void onValidate(Lifecycle.Action<Resource> action) {
        onValidate = action;
    }

    public void onReset(Lifecycle.Action<Resource> action) {
        onReset = action;
    }

    public void onDestroy(Lifecycle.Action<Resource> action) {
        onDestroy = action;
    }

    /** Makes every create throw the returned exception. */
    public IOException goDown() {
        IOException refusal = new IOException("login refused");
        onCreate(resource -> {
            throw refusal;
        });
        return refusal;
    }

    /** Makes every hook work again. */
    public void heal() {
        onCreate = NOTHING;
        onValidate = NOTHING;
        onReset = NOTHING;
        onDestroy = NOTHING;
    }

    public Resource create(Object key) throws Exception {
        occupy(key, 1);
        Resource resource = new Resource(this, attempts.incrementAndGet(), key);
        try {
            onCreate.accept(resource);
        } catch (Throwable failure) {
            occupy(key, -1);
            throw failure;
        }
        made.add(resource);
        return resource;
    }

    public boolean validate(Resource resource) throws Exception {
        resource.checks.incrementAndGet();
        alone(resource, onValidate);
        return !resource.isBroken();
    }

    public void reset(Resource resource) throws Exception {
        resource.resets.incrementAndGet();
        alone(resource, onReset);
    }

    public void destroy(Resource resource) throws Exception {
        resource.destroys.incrementAndGet();
        try {
            onDestroy.accept(resource);
        } finally {
            occupy(resource.key, -1);
        }
    }

    /** How many creates have begun. */
    public int attempts() {
        return attempts.get();
    }

    public List<Resource> made() {
        return List.copyOf(made);
    }

    /** The resources that are made and not yet passed to destroy. */
    public List<Resource> living() {
        return made.stream().filter(resource -> !resource.isDestroyed()).toList();
    }

    /** How many resources exist, counting those being made or destroyed. */
    public int occupied() {
        return total.now.get();
    }

    /** The most that {@link #occupied} has been. */
    public int peak() {
        return total.peak.get();
    }

    int peak(Object key) {
        return byKey.get(key).peak.get();
    }

    List<Object> keys() {
        return List.copyOf(byKey.keySet());
    }

    List<String> violations() {
        return List.copyOf(violations);
    }

    void violation(String what) {
        violations.add(what);
    }

    private void occupy(Object key, int change) {
        total.add(change);
        byKey.computeIfAbsent(key, unseen -> new Occupancy()).add(change);
    }

    private static void alone(Resource resource, Lifecycle.Action<Resource> action) throws Exception {
        resource.enter();
        try {
            action.accept(resource);
        } finally {
            resource.exit();
        }
    }
}
