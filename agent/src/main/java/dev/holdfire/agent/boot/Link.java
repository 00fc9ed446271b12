package dev.holdfire.agent.boot;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Puts the link classes into {@code java.lang}. They are named as text, as they may not exist yet.
 */
public final class Link {
  private static final String NAME = "java.lang.HoldfireLink";
  private static final String TASKS = "java.lang.HoldfireTasks";

  private Link() {}

  /**
   * Needs {@code java.lang} open to the agent, but neither Unsafe nor the bootstrap class path,
   * each of which makes the JVM warn.
   */
  public static void define() throws IOException, IllegalAccessException {
    define(NAME);
    define(TASKS);
  }

  private static void define(String name) throws IOException, IllegalAccessException {
    if (find(name) != null) {
      return;
    }
    String file = name.replace('.', '/') + ".class";
    try (InputStream in = Link.class.getClassLoader().getResourceAsStream(file)) {
      MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup())
          .defineClass(Objects.requireNonNull(in, file).readAllBytes());
    }
  }

  /** Whether an agent stands behind it. The class alone may be left from an attach that failed. */
  static boolean isInUse() throws ReflectiveOperationException {
    Class<?> link = find(NAME);
    return link != null && link.getField("agent").get(null) != null;
  }

  private static @Nullable Class<?> find(String name) {
    return Class.forName(Object.class.getModule(), name);
  }
}
