package dev.holdfire.agent.engine.policy;

import dev.holdfire.agent.engine.model.Decision;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Recognises the duplicate writes that observe mode lets run. */
public final class Duplicates {
  /** The source of a repeat that no known retry made: a loop, or a person. */
  private static final String CALLER = "caller";

  /** The same, where a model or an MCP client asked again. */
  private static final String MODEL = "model";

  /**
   * What is known of an observed write as it begins.
   *
   * @param halt the lost write of its turn that forbids it
   * @param retries those around it, innermost first
   */
  public record Facts(
      Decision decision,
      boolean hasKey,
      Halts.@Nullable Halt halt,
      boolean isAskedByModel,
      List<Retry> retries) {}

  /**
   * A retry around the write.
   *
   * @param wouldHaveStopped whether this attempt of it runs only because the stop was not enforced
   * @param calledToolEarlier whether an earlier attempt of it called the same tool
   */
  public record Retry(String source, boolean wouldHaveStopped, boolean calledToolEarlier) {}

  private Duplicates() {}

  /** The retry source that makes the write a duplicate. Null if it is none. */
  public static @Nullable String source(Facts facts) {
    Decision decision = facts.decision;
    if (decision == Decision.REFUSE_ABANDONED && !facts.retries.isEmpty()) {
      return facts.retries.get(0).source;
    }
    boolean isSameCall =
        (facts.halt == null || facts.halt.isRewording())
            && (decision == Decision.REPLAY
                || decision == Decision.REFUSE_RUNNING
                || decision == Decision.REFUSE_IN_DOUBT
                || decision == Decision.REFUSE_APPLIED);
    // Without a key, the ledger takes a repeat for new after a success or with changed arguments.
    boolean mayBeRedone = decision == Decision.RUN_NEW && !facts.hasKey;
    for (Retry retry : facts.retries) {
      if (retry.wouldHaveStopped && (isSameCall || (mayBeRedone && retry.calledToolEarlier))) {
        return retry.source;
      }
    }
    if (!isSameCall) {
      return null;
    }
    return facts.isAskedByModel ? MODEL : CALLER;
  }
}
