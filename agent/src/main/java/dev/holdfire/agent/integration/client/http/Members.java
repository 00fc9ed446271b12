package dev.holdfire.agent.integration.client.http;

import dev.holdfire.agent.heap.Classes;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reaches the members of classes that the agent cannot be compiled against. */
public final class Members {
  private Members() {}

  /** Calls the method whose parameter types are the classes of the arguments. */
  public static @Nullable Object call(Object owner, String name, Object... arguments) {
    return callAs(
        owner, name, Arrays.stream(arguments).<Class<?>>map(Object::getClass).toList(), arguments);
  }

  public static @Nullable Object callAs(
      Object owner, String name, List<Class<?>> parameters, Object... arguments) {
    try {
      Method method = find(owner.getClass(), name, parameters.toArray(Class<?>[]::new));
      return Classes.open(method, method.getDeclaringClass()).invoke(owner, arguments);
    } catch (ReflectiveOperationException fault) {
      throw new LinkageError(owner.getClass().getName() + " cannot " + name, fault);
    }
  }

  /** The value of a field that is never null. */
  public static Object read(Object owner, String name) {
    return Objects.requireNonNull(find(owner, name), name);
  }

  public static @Nullable Object find(Object owner, String name) {
    return Classes.read(field(owner, name), owner);
  }

  public static void write(Object owner, String name, Object value) {
    Field field = field(owner, name);
    try {
      Classes.open(field, field.getDeclaringClass()).set(owner, value);
    } catch (IllegalAccessException fault) {
      throw new LinkageError(owner.getClass().getName() + " cannot set " + name, fault);
    }
  }

  private static Field field(Object owner, String name) {
    Field field = Classes.field(owner.getClass(), name);
    if (field == null) {
      throw new NoSuchFieldError(owner.getClass().getName() + "#" + name);
    }
    return field;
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
