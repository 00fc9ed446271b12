package dev.holdfire.agent.integration.reactive;

import org.jspecify.annotations.Nullable;

/**
 * Remembers the classes that a hook has found it can let pass. Asking is faster than a look at the
 * thread, a {@link ClassValue}, or a test for an interface before JDK 23. It may forget any class.
 */
public final class KnownClasses {
  private static final int PLACES = 512;

  private final @Nullable Class<?>[] classes = new Class<?>[PLACES];
  private final ClassLoader advice;

  /** The owner is advice, and so lives as long as its library. */
  public KnownClasses(Class<?> owner) {
    this.advice = owner.getClassLoader();
  }

  public boolean hasClassOf(Object value) {
    Class<?> type = value.getClass();
    return classes[place(type)] == type;
  }

  /** A class of another loader is left out, so that it can be unloaded. */
  public void addClassOf(Object value) {
    Class<?> type = value.getClass();
    if (type.getClassLoader() == advice || type.getClassLoader() == advice.getParent()) {
      classes[place(type)] = type;
    }
  }

  private static int place(Class<?> type) {
    return System.identityHashCode(type) & (PLACES - 1);
  }
}
