package dev.holdfire.agent.integration.retry.resilience4j;

import io.github.resilience4j.retry.Retry;
import java.util.concurrent.atomic.AtomicInteger;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** One run of a blocking loop. */
final class BlockingAdvice {
  private static final ThreadLocal<@Nullable BlockingAdvice> CURRENT = new ThreadLocal<>();

  private final Execution execution = new Execution();
  private final @Nullable BlockingAdvice outer = CURRENT.get();
  private @Nullable Object context;

  private BlockingAdvice() {}

  static Retry.Context<?> opened(Retry.Context<?> context, @Nullable Object none) {
    BlockingAdvice run = CURRENT.get();
    if (run != null) {
      run.context = context;
      run.execution.loop.beginAttempt();
    }
    return context;
  }

  static boolean isRetryable(boolean saysThePredicate, Object context) {
    Execution execution = of(context);
    return execution == null ? saysThePredicate : execution.isRetryable(saysThePredicate);
  }

  static boolean afterResult(boolean retries, @Nullable Object none) {
    BlockingAdvice run = CURRENT.get();
    return retries && (run == null || nextAttempt(run.execution));
  }

  /** The back-off is over, and may have used up the budget. */
  private static boolean nextAttempt(Execution execution) {
    boolean mayRetry = execution.loop.mayRetry();
    if (mayRetry) {
      execution.loop.beginAttempt();
    }
    return mayRetry;
  }

  /** Null for a context that the application drives by hand. */
  private static @Nullable Execution of(Object context) {
    BlockingAdvice run = CURRENT.get();
    return run != null && run.context == context ? run.execution : null;
  }

  private static void ended(
      Object context, Retry retry, AtomicInteger count, @Nullable Throwable error) {
    Execution execution = of(context);
    if (execution != null) {
      execution.attemptEnded(error, count.get(), retry.getRetryConfig().getMaxAttempts());
    }
  }

  static final class Loop {
    private Loop() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter() {
      CURRENT.set(new BlockingAdvice());
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit() {
      BlockingAdvice run = CURRENT.get();
      if (run != null) {
        CURRENT.set(run.outer);
        run.execution.loop.end();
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
        @Advice.Argument(0) Exception error) {
      ended(context, retry, count, error);
    }

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This Object context, @Advice.Argument(0) Exception error)
        throws Exception {
      Execution execution = of(context);
      if (execution != null && !nextAttempt(execution)) {
        throw error;
      }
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
