package io.millpond.engine;

import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

final class Handles {
    private Handles() {}

    /** Returns a handle on a field of the class that made the lookup. */
    static VarHandle field(MethodHandles.Lookup lookup, String name, Class<?> type) {
        return ConstantBootstraps.fieldVarHandle(lookup, name, VarHandle.class, lookup.lookupClass(), type);
    }
}
