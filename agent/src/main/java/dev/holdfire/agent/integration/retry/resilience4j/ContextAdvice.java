package dev.holdfire.agent.integration.retry.resilience4j;

import io.github.resilience4j.retry.Retry;
import java.util.concurrent.atomic.AtomicInteger;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Where a context, blocking or not, learns how an attempt ended and decides on another. */
final class ContextAdvice {
  private ContextAdvice() {}

  static boolean isRetryable(boolean saysThePredicate, Object context) {
    Execution execution = Execution.of(context);
    return execution == null ? saysThePredicate : execution.isRetryable(saysThePredicate);
  }

  private static void ended(
      Object context, Retry retry, AtomicInteger count, @Nullable Throwable error) {
    Execution execution = Execution.of(context);
    if (execution != null) {
      execution.attemptEnded(error, count, retry.getRetryConfig().getMaxAttempts());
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
