package dev.holdfire.agent.weave.rewrite;

import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.weave.find.ClassFiles;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.matcher.ElementMatchers;
import net.bytebuddy.pool.TypePool;
import net.bytebuddy.utility.JavaConstant;
import org.jspecify.annotations.Nullable;

/** Applies the hooks of integrations: to each class all of them, or none. */
public final class HookWeaver {
  private static final String MISFIT = "this version lacks a place that Holdfire hooks";

  private final Map<String, List<Owned>> byType = new HashMap<>();
  private final Map<String, Hook.Handler> handlers = new HashMap<>();
  private final Map<Class<?>, Advice> inlined = new ConcurrentHashMap<>();

  private record Owned(Hook hook, Integration by) {}

  public HookWeaver(List<Integration> integrations) {
    for (Integration integration : integrations) {
      handlers.putAll(integration.handlers());
      for (Hook hook : integration.hooks()) {
        byType
            .computeIfAbsent(hook.type().replace('.', '/'), type -> new ArrayList<>())
            .add(new Owned(hook, integration));
      }
    }
  }

  public boolean covers(String internalName) {
    return byType.containsKey(internalName);
  }

  public Map<String, Hook.Handler> handlers() {
    return handlers;
  }

  public byte @Nullable [] weave(@Nullable ClassLoader loader, String internalName, byte[] given) {
    byte[] original = Bytecode.fitForInvokeDynamic(given);
    String name = internalName.replace('/', '.');
    TypePool pool = ClassFiles.pool(name, original, ClassFileLocator.ForClassLoader.of(loader));
    TypeDescription type = pool.describe(name).resolve();
    byte[] bytes = original;
    List<AsmVisitorWrapper> advice = new ArrayList<>();
    for (Owned owned : byType.getOrDefault(internalName, List.of())) {
      if (!owned.by.appliesTo(type)) {
        continue;
      }
      Hook hook = owned.hook;
      if (hook instanceof Hook.Unsupported unsupported) {
        return notProtected(owned.by.library(), unsupported.reason());
      }
      List<? extends MethodDescription> methods =
          type.getDeclaredMethods()
              .filter(ElementMatchers.not(ElementMatchers.isBridge()))
              .filter(hook.methods());
      try {
        if (methods.isEmpty()) {
          return notProtected(owned.by.library(), MISFIT);
        } else if (hook instanceof Hook.AtCall atCall) {
          bytes = CallSiteAdvice.insert(bytes, atCall, methods, describe(atCall.advice(), pool));
          if (bytes == null) {
            return notProtected(owned.by.library(), MISFIT);
          }
        } else {
          advice.add(adviceOf(hook, pool).on(ElementMatchers.anyOf(methods)));
        }
      } catch (IllegalStateException unfit) {
        return notProtected(owned.by.library(), MISFIT);
      }
    }
    return Bytecode.apply(new AsmVisitorWrapper.Compound(advice), type, bytes, pool);
  }

  private static byte @Nullable [] notProtected(String library, String reason) {
    Log.warnOnce(
        library
            + " is not protected: "
            + reason
            + ". The ledger still guards tools that it calls.");
    return null;
  }

  private Advice adviceOf(Hook hook, TypePool pool) {
    if (hook instanceof Hook.InJdk inJdk) {
      // Not computeIfAbsent: no lock may be held while classes load.
      Advice known = inlined.get(inJdk.advice());
      Advice advice = known != null ? known : Advice.to(inJdk.advice(), ClassFiles.AGENT_CLASSES);
      inlined.put(inJdk.advice(), advice);
      return advice;
    }
    Class<?> advice = ((Hook.Around) hook).advice();
    return Advice.withCustomMapping()
        .with(new Advice.AssignReturned.Factory())
        .bootstrap(
            Bytecode.bootstrapMethod("advice"),
            (method, exit) ->
                (type, instrumented) -> List.of(JavaConstant.Simple.ofLoaded(advice.getName())))
        .to(describe(advice, pool), ClassFiles.AGENT_CLASSES);
  }

  /** Through the pool, because its signatures name types that the agent's loader cannot see. */
  private static TypeDescription describe(Class<?> advice, TypePool pool) {
    return pool.describe(advice.getName()).resolve();
  }
}
