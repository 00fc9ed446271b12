package dev.holdfire.agent.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Recognises the duplicate writes that observe mode lets run. */
final class Duplicates {
  /** The source of a repeat that no known retry made: a loop, or a person. */
  private static final String CALLER = "caller";

  /** The same, where a model or an MCP client asked again. */
  private static final String MODEL = "model";

  private Duplicates() {}

  /** The retry source that makes this attempt a duplicate. Null if it is none. */
  static @Nullable String source(Call call, Attempt attempt) {
    if (call.tool.enforced() || !call.tool.isUnsafeToRepeat()) {
      return null;
    }
    List<RetryAttempt> retries = RetryAttempt.around(call);
    Decision decision = attempt.decision();
    if (decision == Decision.REFUSE_ABANDONED && !retries.isEmpty()) {
      return retries.get(0).loop.source;
    }
    boolean isSameCall =
        decision == Decision.REPLAY
            || decision == Decision.REFUSE_RUNNING
            || decision == Decision.REFUSE_IN_DOUBT
            || decision == Decision.REFUSE_APPLIED;
    for (RetryAttempt retry : retries) {
      Stop stop = retry.loop.unheeded;
      if (stop != null && (isSameCall || redoes(attempt, stop))) {
        return retry.loop.source;
      }
    }
    if (!isSameCall) {
      return null;
    }
    return call.request != null ? MODEL : CALLER;
  }

  /** The ledger takes it for new: the first one succeeded, or the arguments have changed since. */
  private static boolean redoes(Attempt attempt, Stop stop) {
    boolean isCulprit =
        stop.reason() == Stop.Reason.WRITE_BEGAN
            && stop.culprit().tool().id().equals(attempt.tool().id());
    return attempt.decision() == Decision.RUN_NEW && (attempt.repeatOf() != null || isCulprit);
  }
}
