package dev.holdfire.agent.engine.policy;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.frame.FailureCount;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Evidence;
import dev.holdfire.agent.engine.model.Tool;
import org.jspecify.annotations.Nullable;

/** The limit on failed attempts: "The cap" in docs/retries.md. */
public final class Cap {
  /** What the end of an attempt does to its call's failure count. */
  public enum Counting {
    FAILURE,
    /** The attempt takes a number, and neither counts nor delays the reset. */
    REFUSAL,
    RESET,
    NOTHING
  }

  private Cap() {}

  /** An unclassified tool has no cap. It is counted only so that its attempts share an id. */
  public static boolean isReached(@Nullable FailureCount count, long now) {
    if (count == null) {
      return false;
    }
    Tool tool = count.last().tool();
    return tool.kind() != Tool.Kind.UNCLASSIFIED
        && (count.isOutOfAttempts() || now - count.startedAt() >= tool.budget());
  }

  /** Whether an attempt with this outcome may be followed by another, under the cap. */
  public static boolean allowsAnother(Tool tool, Outcome outcome) {
    return tool.kind() == Tool.Kind.MUTATING
        ? outcome == Outcome.NOT_APPLIED
        : outcome != Outcome.APPLIED;
  }

  public static Counting counting(
      Attempt attempt, Outcome outcome, Evidence seen, @Nullable Throwable error) {
    if (!attempt.runs()) {
      return attempt.decision() == Decision.REFUSE_AT_CAP ? Counting.REFUSAL : Counting.NOTHING;
    }
    // A write that was rolled back for some other step's failure has not failed itself.
    boolean hasFailed = error != null || seen.stated() != null || seen.sawDoubt();
    if (hasFailed && allowsAnother(attempt.tool(), outcome)) {
      return Counting.FAILURE;
    }
    // A write in doubt may yet be found not applied by its probe, and then its count goes on.
    return outcome.isInDoubt() && attempt.tool().hasProbe() ? Counting.NOTHING : Counting.RESET;
  }
}
