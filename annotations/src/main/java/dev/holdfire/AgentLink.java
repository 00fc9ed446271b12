package dev.holdfire;

import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Calls the agent by operation name, with JDK types only. This jar may be loaded by any class
 * loader and be older than the agent, so an operation's shape never changes.
 */
final class AgentLink {
  private static volatile @Nullable BiFunction<String, @Nullable Object[], @Nullable Object> found;

  private AgentLink() {}

  static boolean isPresent() {
    return agent() != null;
  }

  /** Returns null without the agent. */
  static @Nullable Object call(String operation, @Nullable Object... arguments) {
    BiFunction<String, @Nullable Object[], @Nullable Object> agent = agent();
    return agent == null ? null : agent.apply(operation, arguments);
  }

  /** For an operation that always answers, when the agent is known to be there. */
  static Object ask(String operation, @Nullable Object... arguments) {
    return Objects.requireNonNull(call(operation, arguments), operation);
  }

  /** An absent agent is looked for each time, since it may be attached later. */
  @SuppressWarnings("unchecked")
  private static @Nullable BiFunction<String, @Nullable Object[], @Nullable Object> agent() {
    if (found != null) {
      return found;
    }
    try {
      // This form answers null for a missing class, which costs no exception.
      Class<?> link = Class.forName(Object.class.getModule(), "java.lang.HoldfireLink");
      Object api = link == null ? null : link.getField("api").get(null);
      if (api != null) {
        found = (BiFunction<String, @Nullable Object[], @Nullable Object>) api;
      }
      return found;
    } catch (ReflectiveOperationException | SecurityException noAgent) {
      return null;
    }
  }
}
