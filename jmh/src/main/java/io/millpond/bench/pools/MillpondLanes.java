package io.millpond.bench.pools;

import io.millpond.Lane;

/** Gives each thread a lane of its own. */
final class MillpondLanes extends MillpondLeases {
    private static final int LANE_SIZE = 4;

    MillpondLanes(Spec spec) {
        super(spec);
    }

    @Override
    public Lender forThisThread() throws InterruptedException {
        Lane<Object> lane = pool.reserve(LANE_SIZE);
        return new Lender() {
            @Override
            public <C> void use(Work<C> work, C context) throws Exception {
                long ticket = lane.acquire();
                try {
                    work.run(context, lane.get(ticket));
                } finally {
                    lane.release(ticket);
                }
            }
        };
    }
}
