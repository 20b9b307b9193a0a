package io.millpond.engine;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Keeps a slow path out of the compiled fast path.
 *
 * <p>Under contention a slow path is hot, so the JIT would inline it. That makes {@code acquire} and {@code close} too
 * big to be inlined in turn, and every lease is then allocated. The JIT cannot see through a method handle that is not
 * a constant, so keep the handle in a field that is not both static and final.
 */
public final class OutOfLine {
    private OutOfLine() {}

    /** Returns a handle on an instance method of the class that made the lookup. */
    public static MethodHandle method(
            MethodHandles.Lookup lookup, String name, Class<?> result, Class<?>... parameters) {
        try {
            return lookup.findVirtual(lookup.lookupClass(), name, MethodType.methodType(result, parameters));
        } catch (ReflectiveOperationException missing) {
            throw new LinkageError(name, missing);
        }
    }

    /** Throws what the method threw, as it is. The caller declares the same exceptions as the method. */
    @SuppressWarnings("unchecked")
    public static <X extends Throwable> RuntimeException rethrow(Throwable thrown) throws X {
        throw (X) thrown;
    }
}
