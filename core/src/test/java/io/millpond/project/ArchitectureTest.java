package io.millpond.project;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String API = "io.millpond";
    private static final String ENGINE = "io.millpond.engine";
    private static final String INTERNAL = "io.millpond.internal";
    private static final Set<String> HIDDEN = Set.of(ENGINE, INTERNAL);

    /** What each package may use besides itself, the JDK and the nullness annotations. */
    private static final Map<String, List<String>> MAY_USE = Map.ofEntries(
            Map.entry(ENGINE, List.of("org.agrona..", "org.jctools..")),
            Map.entry(API, List.of(ENGINE, "org.agrona..")),
            Map.entry(INTERNAL, List.of(API)),
            Map.entry("io.millpond.socket", List.of(API, INTERNAL, "org.agrona..")),
            Map.entry("io.millpond.jdbc", List.of(API, INTERNAL, "org.agrona..")),
            Map.entry("io.millpond.redis", List.of(API, INTERNAL, "org.agrona..", "redis.clients..")),
            Map.entry("io.millpond.micrometer", List.of(API, "io.micrometer..")),
            Map.entry(
                    "io.millpond.spring",
                    List.of(
                            API,
                            "io.millpond.jdbc",
                            "io.millpond.micrometer",
                            "io.micrometer..",
                            "org.springframework..")));

    private final JavaClasses shipped = new ClassFileImporter().importPath(Checkout.CLASSES);

    @Test
    void eachPackageUsesOnlyWhatItsLayerAllows() {
        for (String name : packages()) {
            assertThat(MAY_USE).as("the known packages").containsKey(name);
            List<String> allowed = new ArrayList<>(MAY_USE.get(name));
            allowed.addAll(List.of(name, "java..", "javax..", "jdk..", "org.jspecify.."));
            classes()
                    .that()
                    .resideInAPackage(name)
                    .should()
                    .onlyDependOnClassesThat()
                    .resideInAnyPackage(allowed.toArray(String[]::new))
                    .check(shipped);
        }
    }

    @Test
    void onlyTheEngineAndTheAdaptersHelpersAreHidden() {
        assertThat(Checkout.exportedPackages())
                .containsExactlyInAnyOrderElementsOf(packages().stream()
                        .filter(name -> !HIDDEN.contains(name))
                        .toList());
    }

    @Test
    void noPublicSignatureNamesAHiddenType() {
        for (JavaClass type : shipped) {
            if (isVisible(type) && !HIDDEN.contains(type.getPackageName())) {
                assertThat(signatureTypes(type).flatMap(used -> used.getAllInvolvedRawTypes().stream()))
                        .as("the public signatures of %s", type.getName())
                        .noneMatch(used -> HIDDEN.contains(used.getPackageName()));
            }
        }
    }

    private Set<String> packages() {
        return shipped.stream().map(JavaClass::getPackageName).collect(Collectors.toSet());
    }

    private static Stream<JavaType> signatureTypes(JavaClass type) {
        List<JavaType> types = new ArrayList<>(type.getInterfaces());
        type.getSuperclass().ifPresent(types::add);
        type.getFields().stream().filter(ArchitectureTest::isVisible).forEach(field -> types.add(field.getType()));
        type.getCodeUnits().stream().filter(ArchitectureTest::isVisible).forEach(code -> {
            types.add(code.getReturnType());
            types.addAll(code.getParameterTypes());
        });
        return types.stream();
    }

    private static boolean isVisible(HasModifiers element) {
        return element.getModifiers().contains(JavaModifier.PUBLIC)
                || element.getModifiers().contains(JavaModifier.PROTECTED);
    }
}
