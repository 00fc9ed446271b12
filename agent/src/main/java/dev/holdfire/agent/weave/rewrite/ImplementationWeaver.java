package dev.holdfire.agent.weave.rewrite;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.weave.find.ClassFiles;
import dev.holdfire.agent.weave.find.Outline;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Implementations;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.bytebuddy.dynamic.ClassFileLocator;
import org.jspecify.annotations.Nullable;

/** Applies the hooks that go into every implementation of an API. */
public final class ImplementationWeaver {
  private final List<Part> parts = new ArrayList<>();

  /** By the internal name of the supertype. */
  private final Map<String, OnSubtypes> onSubtypes = new HashMap<>();

  private record OnSubtypes(String library, Hook.Around hook) {}

  private record Part(String library, Implementations hook, @Nullable String offReason) {}

  public ImplementationWeaver(List<Integration> integrations, List<IntegrationName> switchedOff) {
    for (Integration integration : integrations) {
      IntegrationName name = integration.name();
      if (!switchedOff.contains(name)) {
        for (Hook.Around hook : integration.hooksOnSubtypes()) {
          onSubtypes.put(
              hook.type().replace('.', '/'), new OnSubtypes(integration.library(), hook));
        }
      }
      for (Implementations hook : integration.implementations()) {
        String offReason = switchedOff.contains(name) ? name.offReason() : null;
        parts.add(new Part(integration.library(), hook, offReason));
      }
    }
  }

  /** Whether a class that is loaded already implements such an API. */
  public boolean covers(Class<?> type) {
    return parts.stream().anyMatch(part -> isImplementedBy(type, part));
  }

  /** Reports that a loaded class could not be changed. */
  public void missed(Class<?> type) {
    parts.stream()
        .filter(part -> isImplementedBy(type, part))
        .forEach(p -> p.hook.onMissed().run());
  }

  /** Returns null if no hook was added. */
  public byte @Nullable [] weave(ClassLoader loader, byte[] bytes, HookWeaver.Listener listener) {
    Outline outline = new Outline(bytes);
    byte[] woven = weaveSubtype(loader, outline, bytes, listener);
    for (Part part : parts) {
      Implementations hook = part.hook;
      if (outline.declaresAny(
          outline.namesTypeIn(hook.api()) ? hook.methodNames() : hook.vitalNames())) {
        String name = outline.name.replace('/', '.');
        byte[] next = weave(part, loader, name, woven == null ? bytes : woven, listener);
        woven = next == null ? woven : next;
      }
    }
    return woven;
  }

  private byte @Nullable [] weaveSubtype(
      ClassLoader loader, Outline outline, byte[] bytes, HookWeaver.Listener listener) {
    for (String supertype : outline.supertypes) {
      OnSubtypes part = onSubtypes.get(supertype);
      if (part == null) {
        continue;
      }
      String name = outline.name.replace('/', '.');
      try {
        HookedClass hooked = hookedClass(loader, name, bytes);
        return !Classes.isProxyName(name) && hooked.add(part.hook) ? hooked.woven() : null;
      } catch (RuntimeException | LinkageError fault) {
        listener.notProtected(part.library, name + " could not be woven (" + fault + ")");
      }
    }
    return null;
  }

  private static HookedClass hookedClass(ClassLoader loader, String name, byte[] bytes) {
    ClassFileLocator files = ClassFileLocator.ForClassLoader.of(loader);
    return new HookedClass(name, bytes, new AroundAdvice(ClassFiles.pool(name, bytes, files)));
  }

  private static byte @Nullable [] weave(
      Part part, ClassLoader loader, String name, byte[] bytes, HookWeaver.Listener listener) {
    String obstacle = part.offReason;
    try {
      HookedClass hooked = hookedClass(loader, name, bytes);
      if (!hooked.add(new Hook.InJdk(name, part.hook.methods(), part.hook.advice()))) {
        return null;
      }
      if (obstacle == null) {
        return hooked.woven();
      }
    } catch (RuntimeException | LinkageError fault) {
      obstacle = name + " could not be woven (" + fault + ")";
    }
    part.hook.onMissed().run();
    listener.notProtected(part.library, obstacle);
    return null;
  }

  private static boolean isImplementedBy(Class<?> type, Part part) {
    return part.hook.interfaces().stream().anyMatch(api -> Classes.supertype(type, api) != null);
  }
}
