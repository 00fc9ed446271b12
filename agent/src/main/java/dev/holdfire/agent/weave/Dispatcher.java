package dev.holdfire.agent.weave;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.guard.Guard;
import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.SuspendFunctions;
import dev.holdfire.agent.weave.rewrite.Lambdas;
import dev.holdfire.agent.weave.site.AdviceSite;
import dev.holdfire.agent.weave.site.Mocks;
import dev.holdfire.agent.weave.site.Site;
import dev.holdfire.agent.weave.site.Sites;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The agent's end of the link. */
final class Dispatcher extends HoldfireLink {
  private final Guard guard;
  private final Sites sites;
  private final Map<String, Hook.Handler> handlers;
  private final Set<String> faultedHandlers = ConcurrentHashMap.newKeySet();

  Dispatcher(Guard guard, Sites sites, Map<String, Hook.Handler> handlers) {
    this.guard = guard;
    this.sites = sites;
    this.handlers = handlers;
  }

  @Override
  public @Nullable Object enter(
      Class<?> type, String method, @Nullable Object receiver, @Nullable Object[] arguments) {
    return Mocks.mayReachGuard()
        ? Mocks.guardUnlessMocked(type, receiver, () -> guard(type, method, receiver, arguments))
        : guard(type, method, receiver, arguments);
  }

  private @Nullable Object guard(
      Class<?> type, String method, @Nullable Object receiver, @Nullable Object[] arguments) {
    Site site = sites.find(type, method, receiver);
    return site == null || site.isRunningBodyAlone() || !site.isToolOn(receiver)
        ? null
        : site.enter(guard, receiver, arguments);
  }

  @Override
  public @Nullable Object exit(
      Object entered, @Nullable Object returned, @Nullable Throwable thrown) {
    return entered instanceof Call call
        ? guard.exit(call, returned, thrown)
        : ((SuspendFunctions.Begun) entered).exit(returned, thrown);
  }

  @Override
  public void constructing(Class<?> type) {
    sites.weaveInheritedBodies(type);
  }

  @Override
  public @Nullable Object handle(String handler, Object first, @Nullable Object second) {
    try {
      return Objects.requireNonNull(handlers.get(handler)).apply(first, second);
    } catch (RuntimeException | LinkageError fault) {
      if (faultedHandlers.add(handler)) {
        Log.fault(
            "The JDK is not protected where Holdfire's hook \"%s\" fails, so a write may be repeated"
                .formatted(handler),
            fault);
      }
      return null;
    }
  }

  @Override
  protected CallSite linkAdvice(
      MethodHandles.Lookup caller, String method, MethodType type, String call) {
    return AdviceSite.link(caller, method, type, call);
  }

  @Override
  protected CallSite linkLambda(MethodHandles.Lookup host, MethodType type, String site) {
    return new ConstantCallSite(Lambdas.wrapper(host, type, site));
  }
}
