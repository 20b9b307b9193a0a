package io.millpond.project;

import io.millpond.Pool;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The project's own files, as seen from a test that runs in the core module. */
final class Checkout {
    static final Path ROOT = Path.of("..");
    static final Path CLASSES = Path.of(URI.create(
            Pool.class.getProtectionDomain().getCodeSource().getLocation().toString()));

    private Checkout() {}

    static List<String> exportedPackages() {
        return ModuleFinder.of(CLASSES).find("io.millpond").orElseThrow().descriptor().exports().stream()
                .map(ModuleDescriptor.Exports::source)
                .toList();
    }

    static List<Path> files(String directory, int depth, String suffix) {
        try (Stream<Path> paths = Files.walk(ROOT.resolve(directory), depth)) {
            return paths.filter(path -> path.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
