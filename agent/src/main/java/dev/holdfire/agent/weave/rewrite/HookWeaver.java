package dev.holdfire.agent.weave.rewrite;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.weave.check.SymbolCheck;
import dev.holdfire.agent.weave.find.ClassFiles;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import dev.holdfire.agent.weave.site.ReplacedCalls;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import net.bytebuddy.dynamic.ClassFileLocator;
import org.jspecify.annotations.Nullable;

/** Applies the hooks of integrations: in each class loader all those of a library, or none. */
public final class HookWeaver {
  private final Map<String, Set<Library>> byType = new HashMap<>();
  private final Map<String, Hook.Handler> handlers = new HashMap<>();

  /** Hears what becomes of the hooks on one class. */
  public interface Listener {
    void hooked(String library, String type, String method);

    /** The obstacle ends the sentence "The library is not protected: ". */
    void notProtected(String library, String obstacle);
  }

  public HookWeaver(List<Integration> integrations, List<IntegrationName> switchedOff) {
    Map<String, Library> libraries = new HashMap<>();
    for (Integration integration : integrations) {
      handlers.putAll(integration.handlers());
      Library library = libraries.computeIfAbsent(integration.library(), Library::new);
      List<Hook> hooks = integration.hooks();
      library.parts.put(integration, hooks);
      if (switchedOff.contains(integration.name())) {
        library.switchedOff = integration.name().offReason();
      }
      for (Hook hook : hooks) {
        byType
            .computeIfAbsent(hook.type().replace('.', '/'), type -> new LinkedHashSet<>())
            .add(library);
        if (HookedClass.plain(hook) instanceof Hook.AtCall at && at.when() == Hook.When.INSTEAD) {
          ReplacedCalls.expect(at);
        }
      }
    }
  }

  public boolean covers(String internalName) {
    return byType.containsKey(internalName);
  }

  public Map<String, Hook.Handler> handlers() {
    return handlers;
  }

  /** Returns null if no hook was added. */
  public byte @Nullable [] weave(
      @Nullable ClassLoader loader, String internalName, byte[] bytes, Listener listener) {
    String name = internalName.replace('/', '.');
    ClassFileLocator files = ClassFileLocator.ForClassLoader.of(loader);
    AroundAdvice advice = new AroundAdvice(ClassFiles.pool(name, bytes, files));
    HookedClass hooked = new HookedClass(name, bytes, advice);
    boolean isChanged = false;
    for (Library library : byType.getOrDefault(internalName, Set.of())) {
      List<Hook> hooks = library.hooksOn(hooked);
      if (hooks.isEmpty()) {
        continue;
      }
      String obstacle =
          hooks.get(0) instanceof Hook.Unsupported unsupported
              ? unsupported.reason()
              : library.obstacleIn(loader, files, name, advice);
      if (obstacle != null) {
        listener.notProtected(library.name, obstacle);
        continue;
      }
      Set<String> methods = new LinkedHashSet<>();
      for (Hook hook : hooks) {
        if (hooked.add(hook)) {
          isChanged = true;
          hooked.methodsOf(hook).forEach(method -> methods.add(method.getInternalName()));
        } else if (!(hook instanceof Hook.WherePresent)) {
          // These bytes are not the file that was tried, as another agent has changed them.
          listener.notProtected(library.name, SymbolCheck.lacking(Set.of(Fitting.placeOf(hook))));
          return null;
        }
      }
      methods.forEach(method -> listener.hooked(library.name, name, method));
    }
    return isChanged ? hooked.woven() : null;
  }

  private static final class Library {
    /** Stands for the bootstrap loader, since null is no key. */
    private static final Object BOOTSTRAP = new Object();

    final String name;
    final Map<Integration, List<Hook>> parts = new LinkedHashMap<>();
    @Nullable String switchedOff;
    private final WeakIdentityMap<Object, Optional<String>> obstacles = new WeakIdentityMap<>();

    Library(String name) {
      this.name = name;
    }

    List<Hook> hooksOn(HookedClass hooked) {
      List<Hook> found = new ArrayList<>();
      for (Map.Entry<Integration, List<Hook>> part : parts.entrySet()) {
        for (Hook hook : part.getValue()) {
          if (hook.type().equals(hooked.type.getName()) && part.getKey().appliesTo(hooked.type)) {
            found.add(hook);
          }
        }
      }
      return found;
    }

    /** Decided when the loader defines the first hooked class, so absent libraries cost nothing. */
    @Nullable String obstacleIn(
        @Nullable ClassLoader loader, ClassFileLocator files, String loading, AroundAdvice advice) {
      if (switchedOff != null) {
        return switchedOff;
      }
      Object key = loader == null ? BOOTSTRAP : loader;
      Optional<String> known = obstacles.get(key);
      if (known != null) {
        return known.orElse(null);
      }
      // A loader that serves no class files would seem to lack everything.
      if (ClassFiles.find(files, loading) == null) {
        return null;
      }
      Fitting fitting = new Fitting(files, advice);
      parts.forEach(fitting::tryHooks);
      String obstacle = fitting.obstacle();
      return obstacles.computeIfAbsent(key, () -> Optional.ofNullable(obstacle)).orElse(null);
    }
  }
}
