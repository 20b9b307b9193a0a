import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.tools.ToolProvider;

/**
 * Writes the classes that stand between a borrower and the driver, one for each JDBC interface. The build runs it as
 * {@code java GenerateJdbcGuards.java RELEASE FOLDER}.
 *
 * <p>Each class extends a hand-written base in {@code io.millpond.jdbc}, and forwards every method that the base leaves
 * open. It refuses the call once the loan has ended, shows failures to the loan, and guards whatever it returns.
 */
public final class GenerateJdbcGuards {
    private static final String NONE = "";
    private static final String ALL = ".*";

    private static final Base CONNECTION = new Base(
            "ConnectionGuard",
            "io.millpond.Lease<Session> lease, Session session",
            "close|isClosed|isValid|abort|getTypeMap|getClientInfo|set(?!Savepoint|Sharding).*");
    private static final Base STATEMENT = new Base("StatementGuard", "ConnectionLoan loan", "close|isClosed");
    private static final Base RESULTS = new Base(
            "ResultSetGuard", "ConnectionLoan loan, @Nullable StatementGuard statement", "close|isClosed|getStatement");
    private static final Base PLAIN = new Base("Guard", "ConnectionLoan loan", NONE);
    private static final Base VALUE = new Base("ValueGuard", "ConnectionLoan loan", "free");

    private static final String STATEMENT_WORK = "cancel|getMoreResults|setQueryTimeout|get(Parameter)?MetaData";
    private static final String RESULTS_WORK =
            "(insert|update|delete|refresh)Row|absolute|relative|previous|first|last|beforeFirst|afterLast|isLast";

    private static final List<Target> TARGETS = List.of(
            // A plain statement is made with no word to the server, and is tracked as soon as it is there.
            new Target("Connection", CONNECTION, "(?!createStatement).*"),
            new Target("Statement", STATEMENT, STATEMENT_WORK),
            new Target("PreparedStatement", STATEMENT, STATEMENT_WORK),
            new Target("CallableStatement", STATEMENT, STATEMENT_WORK),
            new Target("ResultSet", RESULTS, RESULTS_WORK),
            new Target("DatabaseMetaData", PLAIN, ALL),
            // These outlive their statement, and PostgreSQL's driver answers them by queries.
            new Target("ResultSetMetaData", PLAIN, ALL),
            new Target("ParameterMetaData", PLAIN, ALL),
            new Target("Array", VALUE, ALL),
            new Target("Blob", VALUE, ALL),
            new Target("Clob", VALUE, ALL),
            new Target("NClob", VALUE, ALL),
            new Target("Ref", VALUE, ALL),
            new Target("SQLXML", VALUE, ALL),
            new Target("Struct", VALUE, ALL));

    private static final Pattern HOT_AND_TRACKED = Pattern.compile("execute.*|next");
    private static final Pattern PREPARED = Pattern.compile("(Prepared|Callable)Statement");
    private static final Pattern TAKES_SQL = Pattern.compile("execute.*|addBatch|prepare.*");
    private static final Pattern STREAM = Pattern.compile("java\\.io\\.(InputStream|OutputStream|Reader|Writer)");
    private static final Pattern MAY_HOLD_A_VALUE =
            Pattern.compile("java\\.sql\\.(Array|Blob|N?Clob|Ref|SQLXML|Struct)|java\\.lang\\.Object(\\[])?");
    private static final Set<String> WRAPPER_METHODS = Set.of("unwrap", "isWrapperFor");

    /** Calls that change the session in ways that their names do not tell. */
    private static final Map<String, String> SIDE_EFFECTS = Map.of(
            "setQueryTimeout", "Setting.QUERY_TIMEOUT",
            "setShardingKey", "SqlEffect.SESSION",
            "setShardingKeyIfValid", "SqlEffect.SESSION");

    /** A hand-written superclass, its constructor's parameters, and a pattern for the methods it implements. */
    private record Base(String name, String parameters, String handWritten) {}

    /** An interface, and a pattern for its methods that must not overlap the next loan even in a race with close. */
    private record Target(String name, Base base, String tracked) {}

    /** The statements that come before a forwarded call, and in any case after it. */
    private record Bracket(String before, String after) {}

    private final Elements elements;

    private GenerateJdbcGuards(String release) {
        // The compiler's view, not reflection's, so that a newer JDK yields the same classes.
        elements = ((JavacTask) ToolProvider.getSystemJavaCompiler()
                        .getTask(null, null, null, List.of("--release", release, "-proc:none"), null, null))
                .getElements();
    }

    public static void main(String[] args) throws IOException {
        GenerateJdbcGuards generator = new GenerateJdbcGuards(args[0]);
        Path folder = Files.createDirectories(Path.of(args[1], "io", "millpond", "jdbc"));
        for (Target target : TARGETS) {
            Path file = folder.resolve("Guarded" + target.name() + ".java");
            String source = generator.classFor(target);
            if (!Files.exists(file) || !Files.readString(file).equals(source)) {
                Files.writeString(file, source);
            }
        }
    }

    private String classFor(Target target) {
        TypeElement type = elements.getTypeElement("java.sql." + target.name());
        Map<String, String> methods = new TreeMap<>();
        for (ExecutableElement method : ElementFilter.methodsIn(elements.getAllMembers(type))) {
            String name = method.getSimpleName().toString();
            if (method.getEnclosingElement().getKind().isInterface()
                    && !method.getModifiers().contains(Modifier.STATIC)
                    && !WRAPPER_METHODS.contains(name)
                    && !name.matches(target.base().handWritten())) {
                methods.put(method.toString(), methodFor(target, method));
            }
        }
        return """
                // Generated by GenerateJdbcGuards. Do not edit.
                package io.millpond.jdbc;

                import org.jspecify.annotations.Nullable;

                final class Guarded%1$s extends %2$s implements java.sql.%1$s {
                %3$s
                    @Override
                    java.sql.%1$s raw() {
                        return raw;
                    }
                %4$s}
                """.formatted(
                        target.name(),
                        target.base().name(),
                        constructionOf(target).indent(4),
                        String.join("", methods.values()));
    }

    private static String constructionOf(Target target) {
        String template = PREPARED.matcher(target.name()).matches() ? """
                java.sql.%1$s raw;

                @SuppressWarnings("NullAway.Init") // The connection sets raw before anyone else can use it.
                Guarded%1$s(%2$s) {
                    super(%3$s);
                }""" : """
                private final java.sql.%1$s raw;

                Guarded%1$s(%2$s, java.sql.%1$s raw) {
                    super(%3$s);
                    this.raw = raw;
                }""";
        String parameters = target.base().parameters();
        return template.formatted(target.name(), parameters, parameters.replaceAll("[@\\w.<>]+ ", ""));
    }

    private String methodFor(Target target, ExecutableElement method) {
        String name = method.getSimpleName().toString();
        List<String> parameters = new ArrayList<>();
        List<String> arguments = new ArrayList<>();
        method.getParameters().forEach(parameter -> {
            String type = parameter.asType().toString();
            String argument = "arg" + parameters.size();
            parameters.add(type + " " + argument);
            arguments.add(
                    MAY_HOLD_A_VALUE.matcher(type).matches() ? "Values.forDriver(loan, " + argument + ")" : argument);
        });

        List<String> work = new ArrayList<>();
        if (TAKES_SQL.matcher(name).matches() && !parameters.isEmpty()) {
            work.add("loan.willRun(arg0);");
        }
        if (SIDE_EFFECTS.containsKey(name)) {
            work.add("loan.note(" + SIDE_EFFECTS.get(name) + ");");
        }
        work.add(returning(method, "raw." + name + "(" + String.join(", ", arguments) + ")", arguments));

        List<? extends TypeMirror> thrown = method.getThrownTypes();
        String header = (elements.isDeprecated(method) ? "@Deprecated " : "")
                + "public "
                + method.getTypeParameters().stream()
                        .map(type -> "<" + type + " extends " + type.getBounds().get(0) + "> ")
                        .collect(Collectors.joining())
                + method.getReturnType() + " " + name + "(" + String.join(", ", parameters) + ")"
                + thrown.stream().map(type -> " throws " + type).collect(Collectors.joining());
        // A method that cannot throw answers from the driver's own constants.
        String body = thrown.isEmpty() ? work.get(0) : guarded(work, bracketFor(target, name, resultOf(method)));
        return "\n" + ("@Override\n" + header + " {\n" + body.indent(4) + "}").indent(4);
    }

    private static String resultOf(ExecutableElement method) {
        String type = method.getReturnType().toString();
        return type.substring(type.lastIndexOf('.') + 1);
    }

    private static Bracket bracketFor(Target target, String method, String result) {
        // Preparing can be a round trip. Tracking the guard first covers the call and the statement by one CAS.
        if (PREPARED.matcher(result).matches()) {
            return new Bracket(
                    "Guarded%1$s opened = new Guarded%1$s(loan);\nopened.enterDriverToOpen();".formatted(result),
                    "opened.leaveDriverAfterOpening();");
        }
        if (HOT_AND_TRACKED.matcher(method).matches()) {
            return new Bracket("tracked().enterDriver();", "tracked().leaveDriver();");
        }
        return method.matches(target.tracked())
                ? new Bracket("Call call = loan.enter();", "call.finish();")
                : new Bracket("loan.checkOpen();", NONE);
    }

    private static String guarded(List<String> work, Bracket bracket) {
        return """
                ConnectionLoan loan = loan();
                %s
                try {
                %s} catch (Throwable failure) {
                    loan.failed(failure);
                    throw failure;
                }%s""".formatted(
                        bracket.before(),
                        String.join("\n", work).indent(4),
                        bracket.after().isEmpty() ? "" : " finally {\n    " + bracket.after() + "\n}");
    }

    private static String returning(ExecutableElement method, String call, List<String> arguments) {
        TypeMirror result = method.getReturnType();
        if (result.getKind() == TypeKind.VOID) {
            return call + ";";
        }
        if (result.getKind() == TypeKind.TYPEVAR) {
            return "return Values.guardAs(loan, " + call + ", " + arguments.get(arguments.size() - 1) + ");";
        }
        String type = result.toString();
        String simpleName = resultOf(method);
        if (STREAM.matcher(type).matches()) {
            return "return Streams.guard(loan, " + call + ");";
        }
        return switch (simpleName) {
            case "Connection" -> call + ";\nreturn loan.connection();";
            case "ResultSet" -> "return guardResults(" + call + ");";
            case "Statement" -> "return loan.track(new GuardedStatement(loan, " + call + "));";
            case "PreparedStatement", "CallableStatement" -> "opened.raw = " + call + ";\nreturn opened;";
            case "Object" -> "return Values.guard(loan, " + call + ");";
            case "Object[]" -> "return (Object[]) Values.guard(loan, " + call + ");";
            default ->
                TARGETS.stream().noneMatch(target -> target.name().equals(simpleName))
                        ? "return " + call + ";"
                        : "%s result = %s;\nreturn result == null ? null : new Guarded%s(loan, result);"
                                .formatted(type, call, simpleName);
        };
    }
}
