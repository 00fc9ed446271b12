package dev.holdfire.agent.integration.retry.resilience4j;

import dev.holdfire.agent.engine.retry.RetryAttempt;
import java.util.concurrent.CompletableFuture;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** The advice for {@code AsyncRetryBlock}. */
final class AsyncAdvice {
  private AsyncAdvice() {}

  /** The callback that the block registers next belongs to the library, not to the attempt. */
  static void supplied(Object block) {
    Execution execution = Execution.of(block);
    if (execution != null) {
      execution.loop.leaveThread();
    }
  }

  static long scheduling(long delayMillis, Object block) {
    return Execution.unlessStopped(block, delayMillis);
  }

  /** Not on the promise itself: when a caller cancels that, the library goes on retrying. */
  static void completing(Object block) {
    Execution execution = Execution.of(block);
    if (execution != null) {
      execution.loop.end();
    }
  }

  static final class Created {
    private Created() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This Object block, @Advice.FieldValue("retryContext") Object context) {
      Execution.beginAsync(block, context);
    }
  }

  static final class Run {
    private Run() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(@Advice.This Object block) {
      Execution execution = Execution.of(block);
      return execution == null ? null : execution.loop.beginAttempt();
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.This Object block,
        @Advice.FieldValue("promise") CompletableFuture<?> promise,
        @Advice.Enter @Nullable Object entered,
        @Advice.Thrown @Nullable Throwable thrown) {
      Execution execution = thrown == null ? null : Execution.of(block);
      if (execution != null && entered instanceof RetryAttempt attempt) {
        execution.loop.attemptEnded(thrown);
        execution.loop.end();
        // The library loses what a later attempt throws, and a refusal must not hang its caller.
        if (attempt.hasRefused()) {
          promise.completeExceptionally(thrown);
        }
      }
    }
  }
}
