package io.millpond.bench.pools;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.zaxxer.hikari.util.ConcurrentBag;

/** HikariCP's {@link ConcurrentBag} alone, without the clock reads and proxies that HikariCP puts around it. */
final class BagLender extends ObjectLender<BagLender.Entry> {
    private static final long PATIENCE_MILLIS = PATIENCE.toMillis();

    private final ConcurrentBag<Entry> bag = new ConcurrentBag<>(waiting -> {});

    BagLender(Spec spec) throws InterruptedException {
        for (int i = 0; i < spec.size(); i++) {
            bag.add(new Entry(spec.create()));
        }
    }

    @Override
    Entry acquire() throws InterruptedException {
        return bag.borrow(PATIENCE_MILLIS, MILLISECONDS);
    }

    @Override
    Object resource(Entry entry) {
        return entry.resource;
    }

    @Override
    void release(Entry entry) {
        bag.requite(entry);
    }

    @Override
    public void close() {
        bag.close();
    }

    @SuppressWarnings("serial")
    static final class Entry extends PaddedInt implements ConcurrentBag.IConcurrentBagEntry {
        private final Object resource;

        Entry(Object resource) {
            this.resource = resource;
        }

        @Override
        public int getState() {
            return get();
        }

        @Override
        public void setState(int state) {
            set(state);
        }
    }
}
