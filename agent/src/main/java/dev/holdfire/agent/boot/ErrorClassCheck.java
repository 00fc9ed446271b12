package dev.holdfire.agent.boot;

import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.log.Log;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/**
 * Finds the names in {@code not-applied-on} that no error can have. It reads class files and loads
 * no class. Any loader may own a name, also one that comes late, so as a transformer it notes each
 * loader and changes nothing.
 */
final class ErrorClassCheck implements ClassFileTransformer {
  /** Also ends a chain of superclasses that is a cycle. */
  private static final int MAX_DEPTH = 64;

  /** The names that no loader has had so far, each with the setting that gives it. */
  private final Map<String, String> unfound;

  private final Set<String> defined = ConcurrentHashMap.newKeySet();
  private final WeakIdentityMap<ClassLoader, Boolean> known = new WeakIdentityMap<>();
  private final Queue<ClassLoader> unsearched = new ConcurrentLinkedQueue<>();

  ErrorClassCheck(Map<String, String> settingByName) {
    unfound = new ConcurrentHashMap<>(settingByName);
  }

  /** Checks the names against the loaders that exist, and notes those that come later. */
  void watch(Instrumentation instrumentation) {
    // Also loads what the transformer needs, before it runs.
    noteClass(ClassLoader.getSystemClassLoader(), "");
    instrumentation.addTransformer(this);
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      noteClass(type.getClassLoader(), type.getName());
    }
    searchNewLoaders();
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    if (internalName != null && !unfound.isEmpty()) {
      noteClass(loader, internalName.replace('/', '.'));
    }
    return null;
  }

  /** A loader is searched later, since it may load classes to answer, and those go unwoven here. */
  void noteClass(@Nullable ClassLoader loader, String binaryName) {
    // The agent's own libraries are not the application's, and every loader finds the JDK.
    if (loader == null || loader == ErrorClassCheck.class.getClassLoader()) {
      return;
    }
    for (String name : unfound.keySet()) {
      if (name.length() == binaryName.length() && dotted(name).equals(dotted(binaryName))) {
        defined.add(name);
        unsearched.add(loader);
      }
    }
    // JDK 17 defines each reflective accessor in a loader of its own.
    if (!binaryName.startsWith("jdk.internal.") && known.get(loader) == null) {
      known.put(loader, true);
      unsearched.add(loader);
    }
  }

  /** Says what is already certain after a search of the loaders that have come since the last. */
  void searchNewLoaders() {
    for (ClassLoader loader; (loader = unsearched.poll()) != null; ) {
      search(loader);
    }
  }

  /**
   * Names what no loader has had so far.
   *
   * @param when words that follow "is no class"
   */
  void sayUnfound(String when) {
    searchNewLoaders();
    for (String name : unfound.keySet()) {
      if (!defined.contains(name)) {
        say(name, "is no class " + when + ". Check its spelling and its package.");
      }
    }
  }

  private void search(ClassLoader loader) {
    ClassFileLocator files = ClassFileLocator.ForClassLoader.of(loader);
    for (String name : unfound.keySet()) {
      try {
        check(name, files);
      } catch (IOException | RuntimeException | LinkageError unreadable) {
        // A loader that is stopped or broken tells nothing either way.
      }
    }
  }

  private void check(String name, ClassFileLocator files) throws IOException {
    List<String> candidates = binaryNames(name);
    for (String candidate : candidates) {
      if (files.locate(candidate).isResolved()) {
        if (isKnownNotToBeThrowable(candidate, files)) {
          say(name, "is no Throwable. Name the class of an exception.");
        }
        unfound.remove(name);
        return;
      }
    }
    if (name.startsWith("java.")) {
      say(name, "is no class of the JDK. Check its spelling and its package.");
    }
    for (String candidate : candidates) {
      int end = candidate.lastIndexOf('$');
      if (end > 0
          && !defined.contains(name)
          && files.locate(candidate.substring(0, end)).isResolved()) {
        say(name, "is no class within " + candidate.substring(0, end) + ". Check its spelling.");
      }
    }
  }

  private static boolean isKnownNotToBeThrowable(String type, ClassFileLocator files)
      throws IOException {
    String level = type;
    for (int depth = 0; depth < MAX_DEPTH && !level.equals("java.lang.Throwable"); depth++) {
      if (level.equals("java.lang.Object")) {
        return true;
      }
      ClassFileLocator.Resolution file = files.locate(level);
      if (!file.isResolved()) {
        return false;
      }
      level = OpenedClassReader.of(file.resolve(), true).getSuperName().replace('/', '.');
    }
    return false;
  }

  /** {@code a.B.C} may also mean {@code a.B$C} or {@code a$B$C}. */
  private static List<String> binaryNames(String name) {
    StringBuilder candidate = new StringBuilder(dotted(name));
    List<String> names = new ArrayList<>(List.of(candidate.toString()));
    for (int dot; (dot = candidate.lastIndexOf(".")) >= 0; ) {
      candidate.setCharAt(dot, '$');
      names.add(candidate.toString());
    }
    return names;
  }

  private static String dotted(String name) {
    return name.replace('$', '.');
  }

  private void say(String name, String problem) {
    String setting = unfound.remove(name);
    if (setting != null) {
      Log.warnOnce("The name " + name + " in " + setting + " " + problem);
    }
  }
}
