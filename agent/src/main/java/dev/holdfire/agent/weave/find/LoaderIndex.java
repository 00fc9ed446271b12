package dev.holdfire.agent.weave.find;

import dev.holdfire.agent.heap.WeakIdentityMap;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.dynamic.ClassFileLocator;
import org.jspecify.annotations.Nullable;

/** What is known of one class loader's classes. It holds names and bytes, never the loader. */
public final class LoaderIndex {
  private static final WeakIdentityMap<ClassLoader, LoaderIndex> BY_LOADER =
      new WeakIdentityMap<>();

  /** By binary name. */
  public final Map<String, ToolClass> woven = new ConcurrentHashMap<>();

  /** By binary name: methods that are tools only when they are called on some subclass. */
  public final Map<String, Set<String>> inheritedAsTools = new ConcurrentHashMap<>();

  /** By internal name, like the maps below: what {@link Candidates} has found. */
  final Map<String, Boolean> candidates = new ConcurrentHashMap<>();

  /** By rule and type: whether the type has or inherits a method of the name in the rule. */
  final Map<String, Boolean> passesOnMethod = new ConcurrentHashMap<>();

  /** Of candidates only, for a loader that serves no class files. */
  final Map<String, byte[]> defined = new ConcurrentHashMap<>();

  /** Types that could not be read, each with a class that depends on it. */
  final Map<String, String> unreadable = new ConcurrentHashMap<>();

  public static LoaderIndex of(ClassLoader loader) {
    return BY_LOADER.computeIfAbsent(loader, LoaderIndex::new);
  }

  public ClassFileLocator locator(ClassLoader loader) {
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

  public byte @Nullable [] read(ClassLoader loader, String type) {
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
