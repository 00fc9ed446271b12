package dev.holdfire.agent.weave.find;

import dev.holdfire.agent.config.Rule;
import dev.holdfire.agent.config.ToolRules;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.heap.FieldAnnotations;
import dev.holdfire.agent.log.Log;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The cheap first look that every class gets: could an annotation or a rule, on it or above it,
 * make a tool? Answers are kept in the {@link LoaderIndex}. Names are internal names.
 */
public final class Candidates {
  private static final Set<String> ANNOTATIONS =
      Stream.of(Marks.TYPES, FrameworkTool.PLAIN, FrameworkTool.MCP)
          .flatMap(Set::stream)
          .map(name -> name.replace('.', '/'))
          .collect(Collectors.toUnmodifiableSet());

  private final ClassLoader loader;
  private final LoaderIndex index;
  private final ToolRules rules;

  /** Annotations may annotate each other. */
  private final Set<String> visiting = new HashSet<>();

  public Candidates(ClassLoader loader, ToolRules rules) {
    this.loader = loader;
    this.index = LoaderIndex.of(loader);
    this.rules = rules;
  }

  /** Whether its name alone shows that a type is no candidate. */
  public static boolean passOver(String type, ToolRules rules) {
    return !rules.namesTypes() && CommonLibraries.have(type);
  }

  /** For a class whose bytes are at hand. */
  public boolean includeDefined(Outline outline, byte[] bytes) {
    boolean isCandidate = evaluate(outline);
    if (isCandidate || !Classes.isProxyName(outline.name)) {
      index.candidates.put(outline.name, isCandidate);
    }
    String dependent = index.unreadable.remove(outline.name);
    if (isCandidate) {
      index.defined.putIfAbsent(outline.name, bytes);
      if (dependent != null) {
        Log.warnOnce(
            ("Tools that %s takes from %s are not protected: its class loader serves no class"
                    + " files. Annotate its own methods, or load the other type first.")
                .formatted(dependent.replace('/', '.'), outline.name.replace('/', '.')));
      }
    }
    return isCandidate;
  }

  /** For a type that another one, the dependent, refers to. */
  public boolean include(String type, String dependent) {
    if (type.startsWith("jdk/") || (type.startsWith("java/") && !rules.namesJdkTypes())) {
      return false;
    }
    if (passOver(type, rules)) {
      return false;
    }
    Boolean known = index.candidates.get(type);
    if (known != null || !visiting.add(type)) {
      return Boolean.TRUE.equals(known);
    }
    byte[] bytes = index.read(loader, type);
    if (bytes == null) {
      index.unreadable.putIfAbsent(type, dependent);
    }
    boolean isCandidate = bytes != null && evaluate(new Outline(bytes));
    index.candidates.putIfAbsent(type, isCandidate);
    return isCandidate;
  }

  private boolean evaluate(Outline outline) {
    String name = outline.name.replace('/', '.');
    Set<String> sources =
        outline.annotations(
            (field, annotation) -> FieldAnnotations.note(loader, name, field, annotation));
    for (String source : sources) {
      if (ANNOTATIONS.contains(source)) {
        return true;
      }
    }
    for (Rule rule : rules.rules()) {
      if (rule.matchesType(name) && hasMethod(outline, rule, new HashSet<>())) {
        return true;
      }
    }
    sources.addAll(outline.supertypes);
    for (String source : sources) {
      if (include(source, outline.name)) {
        return true;
      }
    }
    return false;
  }

  /** So that a rule for a whole package costs only the classes that have such a method. */
  private boolean hasMethod(Outline outline, Rule rule, Set<String> seen) {
    for (String method : outline.methodNames()) {
      if (rule.matchesName(method)) {
        return true;
      }
    }
    for (String above : outline.supertypes) {
      // One that the rule names is a candidate in its own right, if it has the method.
      if (!rule.matchesType(above.replace('/', '.'))
          && seen.add(above)
          && passesOnMethod(above, rule, seen)) {
        return true;
      }
    }
    return false;
  }

  private boolean passesOnMethod(String type, Rule rule, Set<String> seen) {
    String key = rule + " " + type;
    Boolean known = index.passesOnMethod.get(key);
    if (known != null) {
      return known;
    }
    byte[] bytes = type.equals("java/lang/Object") ? null : index.read(loader, type);
    boolean hasMethod = bytes != null && hasMethod(new Outline(bytes), rule, seen);
    index.passesOnMethod.put(key, hasMethod);
    return hasMethod;
  }
}
