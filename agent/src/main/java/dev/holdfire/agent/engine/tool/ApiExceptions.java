package dev.holdfire.agent.engine.tool;

import dev.holdfire.HoldfireException;
import org.jspecify.annotations.Nullable;

/** Makes the application's own copy of the API's exceptions, so that its catch blocks match. */
public final class ApiExceptions {
  private ApiExceptions() {}

  /** An application without the annotations jar gets the agent's. */
  public static RuntimeException create(
      @Nullable ClassLoader loader,
      Class<? extends HoldfireException> type,
      String message,
      String id,
      @Nullable Throwable cause) {
    try {
      return (RuntimeException)
          applicationsCopy(loader, type)
              .getConstructor(String.class, String.class, Throwable.class)
              .newInstance(message, id, cause);
    } catch (ReflectiveOperationException | LinkageError unusable) {
      return new HoldfireException(message, id, cause);
    }
  }

  private static Class<?> applicationsCopy(@Nullable ClassLoader loader, Class<?> api) {
    try {
      return Class.forName(api.getName(), true, loader);
    } catch (ClassNotFoundException absent) {
      return api;
    }
  }
}
