package io.millpond.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Javadoc's own check for missing comments also demands a tag for every parameter, so this one stands in for it. */
class JavadocTest {
    private final List<String> undocumented = new ArrayList<>();

    @Test
    void everyPublicMemberOfAnExportedPackageHasJavadoc() throws IOException {
        scan(Checkout.exportedPackages().stream()
                .flatMap(name -> Checkout.files("core/src/main/java/" + name.replace('.', '/'), 1, ".java").stream())
                .toList());

        assertThat(undocumented).as("public members without Javadoc").isEmpty();
    }

    @Test
    void onlyVisibleMembersThatInheritNoCommentAreReported(@TempDir Path directory) throws IOException {
        scan(List.of(Files.writeString(directory.resolve("A.java"), """
                public class A {
                    public int field;
                    protected void hook() {}
                    /** Documented. */ public A() {}
                    @Override public String toString() { return ""; }
                    class Hidden { public void unseen() {} }
                    /** Documented. */ public interface B { void implicit(); private void helper() {} }
                    /** Documented. */ public enum C { CONSTANT }
                }
                """)));

        assertThat(undocumented).containsExactly("A", "A.field", "A.hook", "A.B.implicit", "A.C.CONSTANT");
    }

    private void scan(List<Path> sources) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
            JavacTask task = (JavacTask) compiler.getTask(
                    null, files, null, List.of("-proc:none"), null, files.getJavaFileObjectsFromPaths(sources));
            for (CompilationUnitTree unit : task.parse()) {
                for (Tree type : unit.getTypeDecls()) {
                    visit(Trees.instance(task), new TreePath(new TreePath(unit), type), "");
                }
            }
        }
    }

    private void visit(Trees trees, TreePath path, String owner) {
        Tree tree = path.getLeaf();
        if (tree instanceof MethodTree method) {
            check(trees, path, method.getModifiers(), owner + method.getName());
        } else if (tree instanceof VariableTree field) {
            check(trees, path, field.getModifiers(), owner + field.getName());
        } else if (tree instanceof ClassTree type && isVisible(path, type.getModifiers())) {
            String name = owner + type.getSimpleName();
            check(trees, path, type.getModifiers(), name);
            type.getMembers().forEach(member -> visit(trees, new TreePath(path, member), name + "."));
        }
    }

    private void check(Trees trees, TreePath path, ModifiersTree modifiers, String name) {
        boolean inherits = modifiers.getAnnotations().stream()
                .anyMatch(
                        annotation -> annotation.getAnnotationType().toString().equals("Override"));
        if (isVisible(path, modifiers) && !inherits && trees.getDocComment(path) == null) {
            undocumented.add(name);
        }
    }

    private static boolean isVisible(TreePath path, ModifiersTree modifiers) {
        Set<Modifier> flags = modifiers.getFlags();
        return path.getParentPath().getLeaf().getKind() == Tree.Kind.INTERFACE
                ? !flags.contains(Modifier.PRIVATE)
                : flags.contains(Modifier.PUBLIC) || flags.contains(Modifier.PROTECTED);
    }
}
