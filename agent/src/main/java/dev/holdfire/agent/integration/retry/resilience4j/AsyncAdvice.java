package dev.holdfire.agent.integration.retry.resilience4j;

import dev.holdfire.agent.engine.RetryAttempt;
import dev.holdfire.agent.heap.WeakIdentityMap;
import io.github.resilience4j.retry.Retry;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** The advice for {@code AsyncRetryBlock} and its context. */
final class AsyncAdvice {
  private static final long NO_RETRY = -1;

  /** Under the block and under its context. A context that a reactive operator made has none. */
  private static final WeakIdentityMap<Object, Execution> EXECUTIONS = new WeakIdentityMap<>();

  private AsyncAdvice() {}

  /** The callback that the block registers next belongs to the library, not to the attempt. */
  static void supplied(Object block) {
    Execution execution = EXECUTIONS.get(block);
    if (execution != null) {
      execution.loop.leaveThread();
    }
  }

  static boolean isRetryable(boolean saysThePredicate, Object context) {
    Execution execution = EXECUTIONS.get(context);
    return execution == null ? saysThePredicate : execution.isRetryable(saysThePredicate);
  }

  static long scheduling(long delayMillis, Object block) {
    Execution execution = delayMillis < 0 ? null : EXECUTIONS.get(block);
    return execution == null || execution.loop.mayRetryAfter(Duration.ofMillis(delayMillis))
        ? delayMillis
        : NO_RETRY;
  }

  /** Not on the promise itself: when a caller cancels that, the library goes on retrying. */
  static void completing(Object block) {
    Execution execution = EXECUTIONS.get(block);
    if (execution != null) {
      execution.loop.end();
    }
  }

  private static void ended(
      Object context, Retry retry, AtomicInteger count, @Nullable Throwable error) {
    Execution execution = EXECUTIONS.get(context);
    if (execution != null) {
      execution.attemptEnded(error, count.get(), retry.getRetryConfig().getMaxAttempts());
    }
  }

  static final class Created {
    private Created() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This Object block, @Advice.FieldValue("retryContext") Object context) {
      Execution execution = new Execution();
      EXECUTIONS.put(block, execution);
      EXECUTIONS.put(context, execution);
    }
  }

  static final class Run {
    private Run() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(@Advice.This Object block) {
      Execution execution = EXECUTIONS.get(block);
      return execution == null ? null : execution.loop.beginAttempt();
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.This Object block,
        @Advice.FieldValue("promise") CompletableFuture<?> promise,
        @Advice.Enter @Nullable Object entered,
        @Advice.Thrown @Nullable Throwable thrown) {
      Execution execution = thrown == null ? null : EXECUTIONS.get(block);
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

  static final class OnError {
    private OnError() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(
        @Advice.This Object context,
        @Advice.FieldValue("this$0") Retry retry,
        @Advice.FieldValue("numOfAttempts") AtomicInteger count,
        @Advice.Argument(0) Throwable error) {
      ended(context, retry, count, error);
    }
  }

  static final class OnResult {
    private OnResult() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(
        @Advice.This Object context,
        @Advice.FieldValue("this$0") Retry retry,
        @Advice.FieldValue("numOfAttempts") AtomicInteger count) {
      ended(context, retry, count, null);
    }
  }
}
