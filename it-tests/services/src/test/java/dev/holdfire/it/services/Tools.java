package dev.holdfire.it.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.Fork;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;

/** Tools whose bodies are the tests' own code. */
final class Tools {
  static final String READ_ONLY_URLS = "read-only-urls=/listed";

  private Tools() {}

  static <T> T write(Callable<T> body) {
    return mutating(Fork.unique(), body);
  }

  /** The error that a write's body met, without a future's wrapper. It fails if there is none. */
  static Throwable failedWrite(Callable<?> body) {
    Throwable error = catchThrowable(() -> write(body));
    assertThat(error).as("the write's error").isNotNull();
    return error;
  }

  /** For a step that is judged by what the far side saw. */
  static void ignoringErrors(Callable<?> step) {
    var unused = catchThrowable(step::call);
  }

  /** Runs a write that swallows its error and says "failed", and tells whether a repeat is held. */
  static boolean isInDoubtAfterSwallowing(Callable<?> body) {
    String name = Fork.unique();
    assertThat(mutating(name, () -> catchThrowable(body::call))).as("the swallowed").isNotNull();
    return catchThrowable(() -> mutating(name, () -> "again")) instanceof RepeatBlockedException;
  }

  /** Runs a write that fails with its body's error, and tells whether a repeat is held. */
  static boolean isHeldAfterFailing(Callable<?> body) {
    String name = Fork.unique();
    assertThat(catchThrowable(() -> mutating(name, body))).as("the write's error").isNotNull();
    return catchThrowable(() -> mutating(name, () -> "again")) instanceof RepeatBlockedException;
  }

  /** A library's retry of any error, for use inside a body. */
  static <T> T retryingThrice(Supplier<T> attempt) {
    RetryConfig config = RetryConfig.custom().maxAttempts(3).intervalFunction(n -> 1L).build();
    return Retry.of("inside", config).executeSupplier(attempt);
  }

  /** How many requests the far side should count. */
  static int onceInsteadOf(int unguarded) {
    return Fork.guarded() ? 1 : unguarded;
  }

  @Mutating
  static <T> T mutating(String name, @Incidental Callable<T> body) {
    return call(body);
  }

  @Mutating(idempotent = true)
  static <T> T idempotent(@IdempotencyKey String key, @Incidental Callable<T> body) {
    return call(body);
  }

  @ReadOnly
  static <T> T readOnly(@Incidental Callable<T> body) {
    return call(body);
  }

  static <T> T call(Callable<T> body) {
    try {
      return body.call();
    } catch (ExecutionException | CompletionException wrapper) {
      throw unchecked(wrapper.getCause());
    } catch (Exception error) {
      throw unchecked(error);
    }
  }

  private static RuntimeException unchecked(Throwable error) {
    return error instanceof RuntimeException as ? as : new IllegalStateException(error);
  }
}
