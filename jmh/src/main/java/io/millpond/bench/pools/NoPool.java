package io.millpond.bench.pools;

import java.util.Arrays;
import java.util.stream.Stream;
import org.agrona.BitUtil;
import org.openjdk.jmh.infra.Blackhole;

/** Lends one object to everyone, which shows what the benchmark itself costs. */
class NoPool implements Lender {
    final Object resource = new Object();

    @Override
    public <C> void use(Work<C> work, C context) throws Exception {
        work.run(context, resource);
    }

    /** The least that a shared pool can do for a loan: one CAS and one store, on a word that no one else touches. */
    static final class CasAndStore extends NoPool {
        private final PaddedInt state = new PaddedInt();

        @Override
        public <C> void use(Work<C> work, C context) throws Exception {
            if (!state.compareAndSet(0, 1)) {
                throw new IllegalStateException("Each thread needs its own word");
            }
            work.run(context, resource);
            state.setRelease(0);
        }

        @Override
        public Lender forThisThread() {
            return new CasAndStore();
        }
    }

    /** The same for threads that are new each time, which have no word of their own, and cannot tell which core they are on. */
    static final class SharedWords extends NoPool {
        private final PaddedInt[] words = Stream.generate(PaddedInt::new)
                .limit(BitUtil.findNextPositivePowerOfTwo(
                        2 * Runtime.getRuntime().availableProcessors()))
                .toArray(PaddedInt[]::new);

        @Override
        public <C> void use(Work<C> work, C context) throws Exception {
            int index = (int) Thread.currentThread().getId();
            while (!words[index & (words.length - 1)].compareAndSet(0, 1)) {
                index++;
            }
            work.run(context, resource);
            words[index & (words.length - 1)].setRelease(0);
        }
    }

    /** The least that a pool can do for loans that are kept, if each has a handle of its own that a stale close misses. */
    static final class BareLoans extends NoPool {
        private record Handle(PaddedInt state, int generation) {}

        @Override
        public Rack rack(int slots) {
            Handle[] handles = new Handle[slots + 2 * Rack.MARGIN];
            Arrays.setAll(handles, slot -> new Handle(new PaddedInt(), -1));
            return new Rack() {
                @Override
                public void acquire(int slot, Blackhole blackhole) {
                    Handle last = handles[MARGIN + slot];
                    if (!last.state.compareAndSet(last.generation + 1, last.generation + 2)) {
                        throw new IllegalStateException("The slot is still on loan");
                    }
                    blackhole.consume(resource);
                    handles[MARGIN + slot] = new Handle(last.state, last.generation + 2);
                }

                @Override
                public void release(int slot) {
                    Handle handle = handles[MARGIN + slot];
                    handle.state.setRelease(handle.generation + 1);
                }
            };
        }
    }
}
