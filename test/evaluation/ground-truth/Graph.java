import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.file.Path;
import java.util.*;
import java.util.regex.*;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeKind;
import javax.tools.*;

/** Compiles the Java files that stdin lists, and prints their definitions and calls. Arguments are javac options. */
public class Graph extends TreePathScanner<Void, Void> {
  private record Call(String location, Name name, Element callee) {}

  private static final PrintStream OUTPUT = new PrintStream(System.out, false, UTF_8);
  private final Map<Element, String> definitionLocations = new HashMap<>();
  private final List<Call> calls = new ArrayList<>();
  private final Trees trees;
  private String source;

  private Graph(Trees trees) {
    this.trees = trees;
  }

  public static void main(String[] arguments) throws IOException {
    var paths = new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().toList();
    var compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, UTF_8).getJavaFileObjectsFromStrings(paths);
    var options = new ArrayList<>(List.of("-proc:none", "-XDshould-stop.ifError=ATTR"));
    options.addAll(List.of(arguments));
    var diagnostics = new DiagnosticCollector<JavaFileObject>();
    var task = (JavacTask) compiler.getTask(null, null, diagnostics, options, null, files);
    var units = task.parse();
    task.analyze();
    if (diagnostics.getDiagnostics().stream().anyMatch(item -> item.getKind() == Diagnostic.Kind.ERROR))
      System.err.println("javac reported errors. Unresolved calls are omitted.");
    OUTPUT.printf("{\"producer\":\"javac %s\"}%n", Runtime.version().feature());
    var graph = new Graph(Trees.instance(task));
    for (var unit : units) {
      graph.source = unit.getSourceFile().getCharContent(true).toString();
      graph.scan(unit, null);
    }
    graph.calls.forEach(graph::printCall);
    OUTPUT.flush();
  }

  /** A constructor call may link to the constructor or to its class. */
  private void printCall(Call call) {
    var elements = new ArrayList<>(List.of(call.callee));
    if (call.callee.getKind() == ElementKind.CONSTRUCTOR) elements.add(call.callee.getEnclosingElement());
    var targets = elements.stream().map(definitionLocations::get).filter(Objects::nonNull).map(at -> "{" + at + "}").toList();
    // A generated member, such as an enum's `values`, is neither external nor defined in the source.
    if (targets.isEmpty() && definitionLocations.containsKey(call.callee.getEnclosingElement())) return;
    OUTPUT.printf("{\"kind\":\"call\",%s,\"name\":\"%s\",\"targets\":%s}%n", call.location, call.name, targets);
  }

  private long getEndOffset(Tree tree) {
    return trees.getSourcePositions().getEndPosition(getCurrentPath().getCompilationUnit(), tree);
  }

  /** Returns the JSON fields `file` and `line`. */
  private String formatLocation(long offset) {
    var unit = getCurrentPath().getCompilationUnit();
    var path = Path.of("").toAbsolutePath().relativize(Path.of(unit.getSourceFile().toUri())).toString();
    var escapedPath = path.replace(File.separatorChar, '/').replace("\"", "\\\"");
    return "\"file\":\"" + escapedPath + "\",\"line\":" + unit.getLineMap().getLineNumber(offset);
  }

  /** The tree API has no position for a name, so this searches the text after `precedingTree`. */
  private void printDefinition(Tree tree, Tree precedingTree, Name name) {
    if (name.isEmpty() || getEndOffset(tree) == Diagnostic.NOPOS) return;
    long start = trees.getSourcePositions().getStartPosition(getCurrentPath().getCompilationUnit(), tree);
    var matcher = Pattern.compile("(?<![\\w$])" + Pattern.quote(name.toString()) + "(?![\\w$])").matcher(source);
    if (!matcher.find((int) Math.max(start, getEndOffset(precedingTree)))) return;
    var location = formatLocation(matcher.start());
    definitionLocations.put(trees.getElement(getCurrentPath()), location);
    OUTPUT.printf("{\"kind\":\"def\",%s,\"name\":\"%s\"}%n", location, name);
  }

  /** An argument of an unresolved type matches any overload, so such a call is omitted. */
  private void recordCall(Tree nameTree, List<? extends ExpressionTree> arguments) {
    if (nameTree instanceof ParameterizedTypeTree generic) nameTree = generic.getType();
    Name name = nameTree instanceof MemberSelectTree member ? member.getIdentifier()
        : nameTree instanceof IdentifierTree identifier ? identifier.getName() : null;
    if (name == null || name.contentEquals("this") || name.contentEquals("super")) return;
    for (var argument : arguments) {
      var type = trees.getTypeMirror(new TreePath(getCurrentPath(), argument));
      if (type == null || type.getKind() == TypeKind.ERROR) return;
    }
    if (getEndOffset(nameTree) != Diagnostic.NOPOS && trees.getElement(getCurrentPath()) instanceof ExecutableElement callee)
      calls.add(new Call(formatLocation(getEndOffset(nameTree) - 1), name, callee));
  }

  @Override
  public Void visitClass(ClassTree tree, Void unused) {
    printDefinition(tree, tree.getModifiers(), tree.getSimpleName());
    return super.visitClass(tree, unused);
  }

  @Override
  public Void visitMethod(MethodTree tree, Void unused) {
    if (tree.getReturnType() != null) printDefinition(tree, tree.getReturnType(), tree.getName());
    else if (getCurrentPath().getParentPath().getLeaf() instanceof ClassTree owner)
      printDefinition(tree, tree.getModifiers(), owner.getSimpleName());
    return super.visitMethod(tree, unused);
  }

  @Override
  public Void visitMethodInvocation(MethodInvocationTree tree, Void unused) {
    recordCall(tree.getMethodSelect(), tree.getArguments());
    return super.visitMethodInvocation(tree, unused);
  }

  @Override
  public Void visitNewClass(NewClassTree tree, Void unused) {
    if (tree.getClassBody() == null) recordCall(tree.getIdentifier(), tree.getArguments());
    return super.visitNewClass(tree, unused);
  }
}
