package dev.holdfire.agent.weave.site;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.heap.WeakIdentityMap;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells a proxy in front of an implementation from one that is itself the tool. Most show their
 * target in a field. Any other is guarded as a tool until a call is seen to reach an
 * implementation.
 */
final class ProxyTargets {
  /** From a proxy or its handler to the target. Any other field could hold a mere standby. */
  private static final Pattern ON_THE_WAY =
      Pattern.compile("CGLIB\\$CALLBACK_0|advised|targetSource|target|delegate");

  private static final int MAX_STEPS = 4;

  private final Class<?> proxied;
  private final WeakIdentityMap<Object, Boolean> known = new WeakIdentityMap<>();

  ProxyTargets(Class<?> proxied) {
    this.proxied = proxied;
  }

  boolean hasImplementation(Object proxy) {
    Boolean answer = known.get(proxy);
    if (answer != null) {
      return answer;
    }
    boolean found = !isRemoteClient(proxy) && showsTarget(proxy, handlerOf(proxy), 0);
    return known.computeIfAbsent(proxy, () -> found);
  }

  /** A call on the proxy has entered the same method of another object: is that its target? */
  boolean reached(Object proxy, @Nullable Object other) {
    boolean isTarget = other != proxy && proxied.isInstance(other) && !isRemoteClient(proxy);
    if (isTarget) {
      known.put(proxy, true);
    }
    return isTarget;
  }

  private boolean showsTarget(Object proxy, Object holder, int steps) {
    try {
      for (Field field : Classes.fields(holder.getClass())) {
        Object value =
            ON_THE_WAY.matcher(field.getName()).matches() ? Classes.read(field, holder) : null;
        if (value == null || value == proxy) {
          continue;
        }
        if (proxied.isInstance(value)
            || (steps < MAX_STEPS && showsTarget(proxy, value, steps + 1))) {
          return true;
        }
      }
      return false;
    } catch (RuntimeException | LinkageError unreadable) {
      return false;
    }
  }

  /** An implementation behind a Feign client is its fallback, which runs after the real write. */
  private static boolean isRemoteClient(Object proxy) {
    return handlerOf(proxy).getClass().getName().toLowerCase(Locale.ROOT).contains("feign.");
  }

  private static Object handlerOf(Object proxy) {
    return Proxy.isProxyClass(proxy.getClass()) ? Proxy.getInvocationHandler(proxy) : proxy;
  }
}
