package dev.holdfire.it.reactive;

import java.util.function.Consumer;

/** Runs one test on several cases, in one forked JVM, and names the case that fails. */
final class Each {
  private Each() {}

  static <T> void of(T[] cases, Consumer<T> test) {
    for (T one : cases) {
      try {
        test.accept(one);
      } catch (AssertionError | RuntimeException failure) {
        throw new AssertionError("Failed for " + one + ": " + failure, failure);
      }
    }
  }
}
