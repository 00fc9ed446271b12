package dev.holdfire.agent.integration.retry.micronaut;

import io.micronaut.retry.RetryState;
import java.time.Duration;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import org.jspecify.annotations.Nullable;

/** The retry state, which every form and version asks. */
final class DecisionAdvice {
  private DecisionAdvice() {}

  static final class CanRetry {
    private CanRetry() {}

    @Advice.OnMethodExit(inline = false)
    @Advice.AssignReturned.AsScalar(skipOnDefaultValue = false)
    @Advice.AssignReturned.ToReturned
    static boolean exit(
        @Advice.This RetryState state,
        @Advice.Argument(0) @Nullable Throwable error,
        @Advice.Return boolean wouldRetry) {
      Execution execution = Execution.current();
      if (execution == null) {
        return wouldRetry;
      }
      execution.loop.attemptEnded(error);
      return wouldRetry && execution.mayRetryAfter(backOff(state));
    }

    /** Without jitter. Asking the state itself would add to the delay that it has used. */
    private static Duration backOff(RetryState state) {
      double growth = Math.pow(state.getMultiplier().orElse(1), state.currentAttempt() - 1.0);
      return Duration.ofMillis((long) (state.getDelay().toMillis() * growth));
    }
  }

  /** A breaker opens on any retryable error that it is given, and is reset by other endings. */
  static final class BreakerTold {
    private BreakerTold() {}

    @Advice.OnMethodEnter(inline = false)
    @Advice.AssignReturned.AsScalar(skipOnDefaultValue = false)
    @Advice.AssignReturned.ToArguments(@ToArgument(0))
    static @Nullable Throwable enter(@Advice.Argument(0) @Nullable Throwable error) {
      Execution execution = Execution.current();
      return execution != null && execution.isStopped() ? null : error;
    }
  }
}
