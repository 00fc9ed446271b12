package dev.holdfire.it.older;

import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.it.harness.Fork;
import java.util.concurrent.Callable;

/** A read and a write, around whatever body they are given. */
final class Tools {
  private Tools() {}

  static <T> T write(Callable<T> body) {
    return write(Fork.unique(), body);
  }

  @Mutating
  static <T> T write(String id, @Incidental Callable<T> body) {
    return unchecked(body);
  }

  @ReadOnly
  static <T> T read(String id, @Incidental Callable<T> body) {
    return unchecked(body);
  }

  private static <T> T unchecked(Callable<T> body) {
    try {
      return body.call();
    } catch (RuntimeException error) {
      throw error;
    } catch (Exception error) {
      throw new IllegalStateException(error);
    }
  }
}
