package dev.holdfire.agent.boot;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Puts the link class into {@code java.lang}. It is named as text here, as it may not exist yet.
 */
public final class Link {
  private static final String NAME = "java.lang.HoldfireLink";

  private Link() {}

  /**
   * Needs {@code java.lang} open to the agent, but neither Unsafe nor the bootstrap class path,
   * each of which makes the JVM warn.
   */
  public static void define() throws IOException, IllegalAccessException {
    if (find() != null) {
      return;
    }
    String file = NAME.replace('.', '/') + ".class";
    try (InputStream in = Link.class.getClassLoader().getResourceAsStream(file)) {
      MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup())
          .defineClass(Objects.requireNonNull(in, file).readAllBytes());
    }
  }

  /** Whether an agent stands behind it. The class alone may be left from an attach that failed. */
  static boolean isInUse() throws ReflectiveOperationException {
    Class<?> link = find();
    return link != null && link.getField("agent").get(null) != null;
  }

  private static @Nullable Class<?> find() {
    return Class.forName(Object.class.getModule(), NAME);
  }
}
