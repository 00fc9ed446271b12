package dev.holdfire.agent.integration.retry.springcore;

import dev.holdfire.agent.engine.retry.RetryLoop;
import dev.holdfire.agent.integration.Installed;
import java.time.Duration;
import java.util.Objects;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.core.retry.Retryable;
import org.springframework.util.backoff.BackOffExecution;

/** One run of {@code RetryTemplate.execute}. */
final class LoopAdvice {
  private static final ThreadLocal<@Nullable RetryLoop> CURRENT = new ThreadLocal<>();

  private LoopAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static @Nullable Object enter() {
    RetryLoop outer = CURRENT.get();
    CURRENT.set(Installed.engine().retry("spring-framework"));
    return outer;
  }

  static @Nullable Object attempt(Retryable<?> operation, Object template) throws Throwable {
    RetryLoop loop = loop();
    loop.beginAttempt();
    try {
      Object result = operation.execute();
      loop.attemptEnded(null);
      return result;
    } catch (Throwable error) {
      loop.attemptEnded(error);
      throw error;
    }
  }

  /**
   * Only here is it known that the template would retry, and when. It leaves its loop on {@code
   * STOP} by the same path as for an error that it does not retry.
   */
  static long backOff(long millis, Object template) {
    return millis == BackOffExecution.STOP || loop().mayRetryAfter(Duration.ofMillis(millis))
        ? millis
        : BackOffExecution.STOP;
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(@Advice.Enter @Nullable Object outer) {
    RetryLoop loop = loop();
    CURRENT.set((RetryLoop) outer);
    loop.end();
  }

  private static RetryLoop loop() {
    return Objects.requireNonNull(CURRENT.get());
  }
}
