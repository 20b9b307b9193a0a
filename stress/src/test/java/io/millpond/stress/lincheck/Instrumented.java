package io.millpond.stress.lincheck;

import io.millpond.Pool;
import io.millpond.stress.race.Move;
import io.millpond.stress.race.Scene;
import io.millpond.stress.race.Start;
import java.io.File;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import org.jetbrains.lincheck.jvm.agent.LincheckInstrumentation;

/**
 * Sets up scenes for Lincheck. It instruments a class only when analysed code makes an instance, and analysing each
 * set-up would cost more than the race, so the classes are named to it here.
 */
final class Instrumented {
    private static final List<Class<?>> CLASSES = new ArrayList<>();

    static {
        try {
            addPackage(Pool.class, "io.millpond");
            addPackage(Pool.class, "io.millpond.engine");
            addPackage(Scene.class, "io.millpond.stress.race");
            addPackage(Scene.class, "io.millpond.stress.rig");
        } catch (ClassNotFoundException | URISyntaxException unexpected) {
            throw new LinkageError("Could not list the classes to instrument", unexpected);
        }
    }

    private Instrumented() {}

    static Scene arrange(Start start, List<Move> moves) {
        CLASSES.forEach(LincheckInstrumentation.INSTANCE::ensureClassHierarchyIsTransformed);
        return Scene.arrange(start, moves);
    }

    /** Adds the classes of a package that was compiled into the same folder as the neighbour. */
    private static void addPackage(Class<?> neighbour, String name) throws ClassNotFoundException, URISyntaxException {
        File root = new File(
                neighbour.getProtectionDomain().getCodeSource().getLocation().toURI());
        for (String file : new File(root, name.replace('.', '/')).list((folder, it) -> it.endsWith(".class"))) {
            if (!file.startsWith("package-info")) {
                CLASSES.add(Class.forName(name + "." + file.replace(".class", "")));
            }
        }
    }
}
