package dev.holdfire.agent.weave;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.heap.FieldAnnotations;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.log.Log;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.dynamic.ClassFileLocator;
import org.jspecify.annotations.Nullable;

/** What is known of one class loader's classes. It holds names and bytes, never the loader. */
final class LoaderIndex {
  private static final Set<String> MARKS = Set.of("dev/holdfire/Mutating", "dev/holdfire/ReadOnly");
  private static final WeakIdentityMap<ClassLoader, LoaderIndex> BY_LOADER =
      new WeakIdentityMap<>();

  /** By binary name. */
  final Map<String, ToolClass> woven = new ConcurrentHashMap<>();

  /** By binary name: methods that are tools only when they are called on some subclass. */
  final Map<String, Set<String>> inheritedAsTools = new ConcurrentHashMap<>();

  private final Map<String, Boolean> marked = new ConcurrentHashMap<>();

  /** Of marked classes only, for a loader that serves no class files. */
  private final Map<String, byte[]> defined = new ConcurrentHashMap<>();

  /** Types that could not be read, each with a class that depends on it. */
  private final Map<String, String> unreadable = new ConcurrentHashMap<>();

  static LoaderIndex of(ClassLoader loader) {
    return BY_LOADER.computeIfAbsent(loader, LoaderIndex::new);
  }

  /** Whether a class that is being defined has a tool annotation on or above it. */
  boolean isMarked(ClassLoader loader, Outline outline, byte[] bytes) {
    boolean isMarked = evaluate(loader, outline, new HashSet<>());
    if (isMarked || !Classes.isProxyName(outline.name)) {
      marked.put(outline.name, isMarked);
    }
    String dependent = unreadable.remove(outline.name);
    if (isMarked) {
      defined.putIfAbsent(outline.name, bytes);
      if (dependent != null) {
        Log.warnOnce(
            ("Tools that %s takes from %s are not protected: its class loader serves no class"
                    + " files. Annotate its own methods, or load the other type first.")
                .formatted(dependent.replace('/', '.'), outline.name.replace('/', '.')));
      }
    }
    return isMarked;
  }

  boolean isMarked(ClassLoader loader, String type, String dependent) {
    return isMarked(loader, type, dependent, new HashSet<>());
  }

  ClassFileLocator locator(ClassLoader loader) {
    return new ClassFileLocator() {
      @Override
      public Resolution locate(String name) {
        byte[] bytes = read(loader, name.replace('.', '/'));
        return bytes == null ? new Resolution.Illegal(name) : new Resolution.Explicit(bytes);
      }

      @Override
      public void close() {}
    };
  }

  private boolean isMarked(
      ClassLoader loader, String type, String dependent, Set<String> visiting) {
    if (type.startsWith("java/") || type.startsWith("jdk/")) {
      return false;
    }
    Boolean known = marked.get(type);
    // Annotations may annotate each other.
    if (known != null || !visiting.add(type)) {
      return Boolean.TRUE.equals(known);
    }
    byte[] bytes = read(loader, type);
    if (bytes == null) {
      unreadable.putIfAbsent(type, dependent);
    }
    boolean isMarked = bytes != null && evaluate(loader, new Outline(bytes), visiting);
    marked.putIfAbsent(type, isMarked);
    return isMarked;
  }

  private boolean evaluate(ClassLoader loader, Outline outline, Set<String> visiting) {
    Set<String> sources =
        outline.annotations(
            (field, annotation) ->
                FieldAnnotations.note(loader, outline.name.replace('/', '.'), field, annotation));
    for (String mark : MARKS) {
      if (sources.contains(mark)) {
        return true;
      }
    }
    sources.addAll(outline.supertypes);
    for (String source : sources) {
      if (isMarked(loader, source, outline.name, visiting)) {
        return true;
      }
    }
    return false;
  }

  private byte @Nullable [] read(ClassLoader loader, String type) {
    byte[] own = defined.get(type);
    if (own != null) {
      return own;
    }
    try (InputStream in = loader.getResourceAsStream(type + ".class")) {
      if (in != null) {
        return in.readAllBytes();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    for (ClassLoader above = loader.getParent(); above != null; above = above.getParent()) {
      byte[] inherited = of(above).defined.get(type);
      if (inherited != null) {
        return inherited;
      }
    }
    return null;
  }
}
