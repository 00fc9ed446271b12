package dev.holdfire;

import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Calls the agent by operation name, with JDK types only. This jar may be loaded by any class
 * loader and be older than the agent, so an operation's shape never changes.
 */
final class AgentLink {
  private static final @Nullable BiFunction<String, @Nullable Object[], @Nullable Object> AGENT =
      find();

  private AgentLink() {}

  static boolean isPresent() {
    return AGENT != null;
  }

  /** Returns null without the agent. */
  static @Nullable Object call(String operation, @Nullable Object... arguments) {
    return AGENT == null ? null : AGENT.apply(operation, arguments);
  }

  /** For an operation that always answers, when the agent is known to be there. */
  static Object ask(String operation, @Nullable Object... arguments) {
    return Objects.requireNonNull(call(operation, arguments), operation);
  }

  @SuppressWarnings("unchecked")
  private static @Nullable BiFunction<String, @Nullable Object[], @Nullable Object> find() {
    try {
      Class<?> link = Class.forName("java.lang.HoldfireLink", true, null);
      return (BiFunction<String, @Nullable Object[], @Nullable Object>)
          link.getField("api").get(null);
    } catch (ReflectiveOperationException noAgent) {
      return null;
    }
  }
}
