package dev.holdfire.it.sdks;

import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Callable;

/** Tools whose bodies are the tests' own code, and the things to close after a test. */
abstract class SdkCase implements AutoCloseable {
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();

  final <T extends AutoCloseable> T closing(T resource) {
    resources.push(resource);
    return resource;
  }

  /** The error of a write with this body, or null if it succeeds. */
  static Throwable errorOfWrite(Callable<?> body) {
    return catchThrowable(() -> write(unique(), body));
  }

  static boolean isHeldAfterFailing(Callable<?> body) {
    String id = unique();
    assertThat(catchThrowable(() -> write(id, body))).as("the write's error").isNotNull();
    return catchThrowable(() -> write(id, () -> "again")) instanceof RepeatBlockedException;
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

  @Override
  public final void close() throws IOException {
    while (!resources.isEmpty()) {
      try {
        resources.pop().close();
      } catch (Exception e) {
        throw new IOException(e);
      }
    }
  }
}
