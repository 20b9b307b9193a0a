package io.millpond.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Waiters in order of arrival: a lock-free linked queue whose nodes are the waiters themselves. No one polls it. A
 * waiter counts until its outcome is set, and is skipped afterwards. The JDK's queues cannot drop the front on that
 * condition without a search.
 */
final class Line {
    private static final VarHandle HEAD = Handles.field(MethodHandles.lookup(), "head", Node.class);

    /** A node that has left. Every waiting node can be reached from it. */
    private volatile Node head = new Node();

    /** A hint: some node at or before the end, perhaps one that has dropped off the front. */
    private volatile Node tail = head;

    static class Node {
        private static final VarHandle NEXT = Handles.field(MethodHandles.lookup(), "next", Node.class);

        /** Null at the end, and this node itself once off the front, so that it keeps no later waiter alive. */
        private volatile @Nullable Node next;

        private boolean link(@Nullable Node expected, Node successor) {
            return NEXT.compareAndSet(this, expected, successor);
        }
    }

    void add(Waiter waiter) {
        Node last = tail;
        while (true) {
            Node next = last.next;
            if (next != null) {
                last = next == last ? head : next;
            } else if (last.link(null, waiter)) {
                tail = waiter;
                return;
            }
        }
    }

    @Nullable
    Waiter oldest() {
        while (true) {
            Node front = head;
            Node first = front.next;
            if (first == null) {
                return null;
            }
            if (first != front) {
                if (((Waiter) first).isWaiting()) {
                    return (Waiter) first;
                }
                if (HEAD.compareAndSet(this, front, first)) {
                    front.next = front;
                }
            }
        }
    }

    /** Returns the next to arrive after the given one (null for the front), passing over some that have left. */
    @Nullable
    Waiter after(@Nullable Waiter waiter) {
        Node next = waiter == null ? null : ((Node) waiter).next;
        return next == waiter ? oldest() : (Waiter) next;
    }

    /** Unlinks waiters that left from the middle. The last node stays, as the next arrival links to it. */
    void purge() {
        Node kept = head;
        for (Node node = kept.next; node != null; node = kept.next) {
            Node next = node.next;
            if (node == kept || next == node) {
                kept = head;
            } else if (next == null || ((Waiter) node).isWaiting()) {
                kept = node;
            } else {
                kept.link(node, next);
            }
        }
    }
}
