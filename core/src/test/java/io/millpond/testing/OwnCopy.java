package io.millpond.testing;

import io.millpond.Pool;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Runs each test on a copy of Millpond of its own, so that its pools are the only ones whatever other tests have open.
 * The copy of the test gets no other extension, and no method before or after it.
 */
public final class OwnCopy implements InvocationInterceptor {
    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> test, ExtensionContext context)
            throws Exception {
        invocation.skip();
        // The loader stays open, as the copy's threads may outlast the test.
        Class<?> copy = newLoader().loadClass(test.getTargetClass().getName());
        Method method = copy.getDeclaredMethod(test.getExecutable().getName());
        ReflectionSupport.invokeMethod(method, ReflectionSupport.newInstance(copy));
    }

    private static URLClassLoader newLoader() {
        URL[] classPath = Stream.of(OwnCopy.class, Pool.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        ClassLoader libraries = new ClassLoader(OwnCopy.class.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.startsWith("io.millpond.")) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        };
        return new URLClassLoader(classPath, libraries);
    }
}
