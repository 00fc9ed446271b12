package dev.holdfire.agent.integration.client.http;

import dev.holdfire.agent.heap.Classes;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reaches the members of classes that the agent cannot be compiled against. */
public final class Members {
  private Members() {}

  /** Calls the method whose parameter types are the classes of the arguments. */
  public static @Nullable Object call(Object owner, String name, Object... arguments) {
    Class<?>[] types = Arrays.stream(arguments).map(Object::getClass).toArray(Class<?>[]::new);
    try {
      Method method = find(owner.getClass(), name, types);
      return Classes.open(method, method.getDeclaringClass()).invoke(owner, arguments);
    } catch (ReflectiveOperationException fault) {
      throw new LinkageError(owner.getClass().getName() + " cannot " + name, fault);
    }
  }

  private static Method find(Class<?> type, String name, Class<?>[] parameters)
      throws NoSuchMethodException {
    try {
      return type.getDeclaredMethod(name, parameters);
    } catch (NoSuchMethodException absent) {
      Class<?> parent = type.getSuperclass();
      if (parent == null) {
        throw absent;
      }
      return find(parent, name, parameters);
    }
  }
}
