package dev.holdfire.agent.weave.site;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;

/** Converts between handles of any type and those that take their arguments as an array. */
final class Handles {
  private Handles() {}

  /** Gives a handle from {@code Object[]} to {@code Object}. */
  static MethodHandle spreading(MethodHandle handle) {
    MethodType type = handle.type();
    return handle
        .asFixedArity()
        .asType(type.generic())
        .asSpreader(Object[].class, type.parameterCount());
  }

  /** Gives a handle of the type, whose last arguments go into the handle's last, an array. */
  static MethodHandle collecting(MethodHandle handle, MethodType type) {
    int collected = type.parameterCount() - handle.type().parameterCount() + 1;
    return handle.asCollector(Object[].class, collected).asType(type);
  }
}
