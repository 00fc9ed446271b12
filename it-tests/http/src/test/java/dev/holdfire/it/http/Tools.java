package dev.holdfire.it.http;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.it.harness.Fork;
import java.util.concurrent.Callable;

/** A tool of each kind, around whatever body a test gives it. */
final class Tools {
  private Tools() {}

  static <T> T write(Callable<T> body) throws Exception {
    return write(Fork.unique(), body);
  }

  @Mutating
  static <T> T write(String id, @Incidental Callable<T> body) throws Exception {
    return body.call();
  }

  @Mutating(idempotent = true)
  static <T> T idempotent(@IdempotencyKey String key, @Incidental Callable<T> body)
      throws Exception {
    return body.call();
  }

  @ReadOnly
  static <T> T read(String id, @Incidental Callable<T> body) throws Exception {
    return body.call();
  }
}
