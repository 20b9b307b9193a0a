package io.millpond.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the manual's examples true: each is a run of lines from a test that the build compiles and runs. */
class DocExamplesTest {
    private static final Pattern JAVA_BLOCK = Pattern.compile("(?ms)^ *```java\\b[^\\n]*\\n(.*?)^ *```");

    @Test
    void everyJavaBlockAppearsInATest() {
        List<List<String>> tests = Stream.of("core/src/test/java", "stress/src/test/java")
                .filter(directory -> Files.isDirectory(Checkout.ROOT.resolve(directory)))
                .flatMap(directory -> Checkout.files(directory, Integer.MAX_VALUE, ".java").stream())
                .map(source -> lines(Checkout.read(source)))
                .toList();
        List<Example> examples = Stream.concat(
                        Checkout.files("", 1, ".md").stream(),
                        Checkout.files("docs", Integer.MAX_VALUE, ".md").stream())
                .flatMap(page -> JAVA_BLOCK
                        .matcher(Checkout.read(page))
                        .results()
                        .map(block -> new Example(page, block.group(1))))
                .toList();

        assertThat(examples).isNotEmpty();
        assertThat(examples.stream().filter(example -> tests.stream().noneMatch(example::appearsIn)))
                .as("examples that no test contains line for line")
                .isEmpty();
    }

    private static List<String> lines(String text) {
        return text.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
    }

    private record Example(Path page, String code) {
        boolean appearsIn(List<String> source) {
            return Collections.indexOfSubList(source, lines(code)) >= 0;
        }
    }
}
