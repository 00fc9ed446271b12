package dev.holdfire.agent.integration.retry.resilience4j;

import io.github.resilience4j.retry.Retry;
import java.time.Duration;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** The advice for a blocking loop. */
final class BlockingAdvice {
  private BlockingAdvice() {}

  static Retry.Context<?> opened(Retry.Context<?> context, @Nullable Object none) {
    Execution execution = Execution.blocking();
    if (execution != null) {
      execution.bind(context);
      execution.loop.beginAttempt();
    }
    return context;
  }

  static boolean afterResult(boolean retries, @Nullable Object none) {
    Execution execution = Execution.blocking();
    return retries && (execution == null || nextAttempt(execution));
  }

  /** The back-off is over, and may have used up the budget. */
  private static boolean nextAttempt(Execution execution) {
    boolean mayRetry = execution.mayRetryAfter(Duration.ZERO);
    if (mayRetry) {
      execution.loop.beginAttempt();
    }
    return mayRetry;
  }

  static final class Loop {
    private Loop() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter() {
      Execution.beginBlocking();
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit() {
      Execution execution = Execution.blocking();
      if (execution != null) {
        execution.endBlocking();
      }
    }
  }

  static final class AfterError {
    private AfterError() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This Object context, @Advice.Argument(0) Exception error)
        throws Exception {
      Execution execution = Execution.of(context);
      if (execution != null && !nextAttempt(execution)) {
        throw error;
      }
    }
  }
}
