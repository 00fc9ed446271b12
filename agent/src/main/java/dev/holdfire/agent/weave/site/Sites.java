package dev.holdfire.agent.weave.site;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.weave.find.Declaration;
import dev.holdfire.agent.weave.find.LoaderIndex;
import dev.holdfire.agent.weave.find.ToolClass;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the tool behind a woven method. Sites hang on their classes, and so pin no loader. */
public final class Sites {
  private final Instrumentation instrumentation;

  private final ClassValue<Map<String, Site>> declared =
      new ClassValue<>() {
        @Override
        protected Map<String, Site> computeValue(Class<?> type) {
          return sites(type, toolsOf(type).declared());
        }
      };

  /** For a receiver's class: by the supertype that has the body. */
  private final ClassValue<Map<Class<?>, Map<String, Site>>> inherited =
      new ClassValue<>() {
        @Override
        protected Map<Class<?>, Map<String, Site>> computeValue(Class<?> type) {
          return inherit(type);
        }
      };

  public Sites(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  /** What the receiver's class says of an inherited body beats what the body's own class says. */
  public @Nullable Site find(Class<?> type, String method, @Nullable Object receiver) {
    Site site =
        receiver == null || receiver.getClass() == type
            ? null
            : inherited.get(receiver.getClass()).getOrDefault(type, Map.of()).get(method);
    return site != null ? site : declared.get(type).get(method);
  }

  /** Drops what was found for a class before it was woven. */
  public void forget(Class<?> type) {
    inherited.remove(type);
  }

  /** A supertype may be loaded before its subclass, and cannot be woven while that one loads. */
  public void weaveInheritedBodies(Class<?> type) {
    Object unused = inherited.get(type);
  }

  private Map<Class<?>, Map<String, Site>> inherit(Class<?> type) {
    Map<Class<?>, Map<String, Site>> found = new HashMap<>();
    if (type.getSuperclass() != null) {
      inherited
          .get(type.getSuperclass())
          .forEach((owner, sites) -> found.put(owner, new HashMap<>(sites)));
    }
    toolsOf(type)
        .inherited()
        .forEach(
            (ownerName, declarations) -> {
              Class<?> owner = Classes.supertype(type, ownerName);
              if (owner != null && !Classes.isJdk(owner)) {
                weave(owner, declarations.keySet());
                found
                    .computeIfAbsent(owner, k -> new HashMap<>())
                    .putAll(sites(type, declarations));
              }
            });
    return found;
  }

  private void weave(Class<?> owner, Set<String> methods) {
    LoaderIndex.of(owner.getClassLoader())
        .inheritedAsTools
        .merge(
            owner.getName(),
            methods,
            (known, more) -> {
              Set<String> all = new HashSet<>(known);
              all.addAll(more);
              return all;
            });
    try {
      instrumentation.retransformClasses(owner);
    } catch (UnmodifiableClassException | RuntimeException | LinkageError fault) {
      Log.warnOnce("Tools inherited from " + owner.getName() + " are not protected: " + fault);
    }
  }

  private static ToolClass toolsOf(Class<?> type) {
    return Classes.isJdk(type)
        ? ToolClass.EMPTY
        : LoaderIndex.of(type.getClassLoader()).woven.getOrDefault(type.getName(), ToolClass.EMPTY);
  }

  private static Map<String, Site> sites(Class<?> type, Map<String, Declaration> declarations) {
    Map<String, Site> sites = new HashMap<>();
    // Interned, so that the constant in woven code finds its site without a comparison.
    declarations.forEach(
        (method, declaration) -> sites.put(method.intern(), new Site(type, method, declaration)));
    return sites;
  }
}
