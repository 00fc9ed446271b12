package dev.holdfire.agent.integration.retry.micronaut;

import io.micronaut.retry.RetryState;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import net.bytebuddy.asm.Advice;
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
        @Advice.FieldValue("overallDelay") AtomicLong overallDelay,
        @Advice.Argument(0) @Nullable Throwable error,
        @Advice.Return boolean wouldRetry) {
      Execution execution = Execution.current();
      if (execution == null) {
        return wouldRetry;
      }
      execution.loop.attemptEnded(error);
      if (!wouldRetry) {
        return false;
      }
      Duration backOff = backOff(state);
      if (execution.mayRetryAfter(backOff)) {
        return true;
      }
      // A breaker with a maxDelay opens when its back-offs add up to that.
      overallDelay.addAndGet(backOff.toMillis());
      return false;
    }

    /** Without jitter. Asking the state itself would add to the delay that it has used. */
    private static Duration backOff(RetryState state) {
      double growth = Math.pow(state.getMultiplier().orElse(1), state.currentAttempt() - 1.0);
      return Duration.ofMillis((long) (state.getDelay().toMillis() * growth));
    }
  }

  /**
   * A refusal says nothing about the far side, so a breaker does not count it. An open breaker
   * would also throw that one caller's refusal at everybody else.
   */
  static final class BreakerAsked {
    private BreakerAsked() {}

    @Advice.OnMethodEnter(inline = false, skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.Argument(0) @Nullable Throwable error) {
      Execution execution = Execution.current();
      return execution != null && execution.isStoppedByRefusal(error);
    }
  }

  /**
   * A breaker counts the failed attempts of all its calls, and opens when they use up its retries.
   * It has counted a stopped attempt already. Telling it that the call is over would open it after
   * that one failure, and telling it of no error would reset its count.
   */
  static final class BreakerTold {
    private BreakerTold() {}

    @Advice.OnMethodEnter(inline = false, skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.Argument(0) @Nullable Throwable error) {
      Execution execution = Execution.current();
      return error != null && execution != null && execution.isStopped();
    }
  }
}
