package dev.holdfire.agent.engine;

import dev.holdfire.agent.engine.Failures.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reasons to stop a retry other than a write that its attempt began. */
final class Stops {
  private Stops() {}

  /**
   * Looks at the calls that failed in the attempt, and at the call around it.
   *
   * @param chain the attempt's error and its causes; empty for a retry on a result
   * @param due when the next attempt would begin
   */
  static @Nullable Stop forCalls(RetryAttempt attempt, List<Throwable> chain, long now, long due) {
    List<Failure> culprits = attempt.history().failures.behind(chain);
    Tallies tallies = attempt.loop.tallies();
    for (Failure failure : culprits) {
      if (failure.hopeless()) {
        return new Stop(failure.attempt(), Stop.Reason.WOULD_FAIL_AGAIN);
      }
      Tally tally = failure.counted() == null ? null : tallies.find(failure.counted(), now);
      if (tally != null && failure.counted() != null) {
        if (tally.isAtCap(due)) {
          return new Stop(failure.attempt(), Stop.Reason.AT_CAP);
        }
        tallies.retrying(failure.counted(), attempt.loop);
      }
    }
    Call around = Frame.nearest(Call.class, attempt);
    if (around == null || !around.tool.isUnsafeToRepeat()) {
      return null;
    }
    Send layered = Send.around(attempt);
    return layered != null && !layered.mustNotRepeat() ? null : insideWrite(around, attempt, chain);
  }

  /** Whatever is not known to have sent nothing may have been the write itself. */
  private static @Nullable Stop insideWrite(
      Call write, RetryAttempt attempt, List<Throwable> chain) {
    AttemptHistory history = attempt.history();
    Failures failures = history.failures;
    AttemptSends sends = history.sends;
    Throwable error = chain.isEmpty() ? null : chain.get(0);
    if (Errors.isVersionConflict(error)) {
      return new Stop(write.attemptForLinks(), Stop.Reason.WOULD_FAIL_AGAIN);
    }
    boolean sentNothing =
        error == null
            ? failures.lastCallWasHarmless()
            : failures.threwAnyOf(chain)
                || Errors.meansNotApplied(write.tool, error)
                || Rollbacks.undid(attempt, write)
                || Errors.failedBeforeSending(error);
    boolean isSafe = !sends.forbidRetry() && (sentNothing || sends.explain(chain));
    if (write.tool.kind() == Tool.Kind.UNCLASSIFIED) {
      isSafe |= !sends.aWriteWasLost() && !Errors.isLoss(error);
    }
    return isSafe ? null : new Stop(write.attemptForLinks(), Stop.Reason.INSIDE_WRITE);
  }
}
