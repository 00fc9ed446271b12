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
    List<Failure> culprits = attempt.failures.behind(chain);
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
    if (around == null || around.tool.kind() != Tool.Kind.MUTATING || !culprits.isEmpty()) {
      return null;
    }
    boolean sentNothing =
        chain.isEmpty()
            ? attempt.failures.endedWithRead()
            : Errors.meansNotApplied(around.tool, chain.get(0))
                || Errors.failedBeforeSending(chain.get(0));
    return sentNothing ? null : new Stop(around.attemptForLinks(), Stop.Reason.INSIDE_WRITE);
  }
}
