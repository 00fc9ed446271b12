package dev.holdfire.agent.integration.host.batch;

import dev.holdfire.agent.heap.Classes;
import org.springframework.batch.core.step.skip.SkipPolicy;

/**
 * A scan writes a failed item again, to see whether its error may be skipped. If that write is
 * refused, the error to judge is the first attempt's, which is the refusal's cause.
 */
final class SkipAdvice {
  private SkipAdvice() {}

  static boolean shouldSkip(SkipPolicy policy, Throwable error, long skipped, Object step) {
    Throwable cause = error.getCause();
    return policy.shouldSkip(error, skipped)
        || (cause != null && isRefusal(error) && policy.shouldSkip(cause, skipped));
  }

  private static boolean isRefusal(Throwable error) {
    return Classes.descendsFrom(error.getClass(), "dev.holdfire.HoldfireException"::equals);
  }
}
