package io.millpond.testing;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** A place where threads stop, deaf to interrupts, until the test lets them go. */
public final class Hang {
    private final CountDownLatch over = new CountDownLatch(1);
    private final AtomicInteger arrivals = new AtomicInteger();
    private final AtomicInteger interrupts = new AtomicInteger();

    Hang() {}

    public void here() {
        arrivals.incrementAndGet();
        while (true) {
            try {
                over.await();
                return;
            } catch (InterruptedException ignored) {
                interrupts.incrementAndGet();
            }
        }
    }

    public void end() {
        over.countDown();
    }

    public int arrivals() {
        return arrivals.get();
    }

    public int interrupts() {
        return interrupts.get();
    }
}
