package dev.holdfire.agent.weave;

import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.weave.rewrite.ToolWeaver;
import dev.holdfire.agent.weave.site.Sites;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Weaves the classes that a JVM had loaded before the agent started. */
final class LoadedClasses {
  private final Instrumentation instrumentation;
  private final ToolWeaver tools;
  private final Sites sites;

  LoadedClasses(Instrumentation instrumentation, ToolWeaver tools, Sites sites) {
    this.instrumentation = instrumentation;
    this.tools = tools;
    this.sites = sites;
  }

  /** To retransform a class pauses the JVM and drops its compiled code, so few are chosen. */
  void weaveTools(boolean isAttach) {
    List<Class<?>> chosen = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      ClassLoader loader = type.getClassLoader();
      if (loader == null || type.isArray() || !Weaver.mayHaveTools(loader, type.getName())) {
        continue;
      }
      try {
        if (type.isHidden()) {
          // A cache holds the classes of lambdas that the application has not made yet.
          if (isAttach) {
            warnIfToolLambda(loader, type);
          }
        } else if (tools.mayChange(loader, type)) {
          chosen.add(type);
        }
      } catch (RuntimeException | LinkageError unreadable) {
        // A closed loader, for one. The JVM itself still has the bytes.
        if (instrumentation.isModifiableClass(type)) {
          chosen.add(type);
        }
      }
    }
    // Supertypes first, for loaders that serve no class files.
    chosen.sort(Comparator.comparingInt(LoadedClasses::depth));
    retransform(instrumentation, chosen);
    // Their objects exist already, so no constructor will ask for this.
    chosen.forEach(sites::forget);
    chosen.forEach(sites::weaveInheritedBodies);
  }

  /** All in one pause, unless one class spoils it for the others. Returns those that failed. */
  static List<Class<?>> retransform(Instrumentation instrumentation, List<Class<?>> types) {
    try {
      if (!types.isEmpty()) {
        instrumentation.retransformClasses(types.toArray(Class<?>[]::new));
      }
      return List.of();
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError fault) {
      if (types.size() == 1) {
        Log.warnOnce(
            "%s is not protected: it is loaded already, and could not be changed (%s)."
                .formatted(types.get(0).getName(), fault));
        return types;
      }
      int half = types.size() / 2;
      List<Class<?>> failed = new ArrayList<>(retransform(instrumentation, types.subList(0, half)));
      failed.addAll(retransform(instrumentation, types.subList(half, types.size())));
      return failed;
    }
  }

  private void warnIfToolLambda(ClassLoader loader, Class<?> hidden) {
    for (Class<?> implemented : hidden.getInterfaces()) {
      if (tools.isToolInterface(loader, implemented.getName())) {
        Log.warnOnce(
            ("Lambdas of %s that %s made before the attach are not protected. Start the JVM with"
                    + " -javaagent to guard them.")
                .formatted(implemented.getName(), hidden.getNestHost().getName()));
      }
    }
  }

  private static int depth(Class<?> type) {
    int depth = type.getSuperclass() == null ? 0 : depth(type.getSuperclass());
    for (Class<?> implemented : type.getInterfaces()) {
      depth = Math.max(depth, depth(implemented));
    }
    return depth + 1;
  }
}
