package dev.holdfire.agent.engine.policy;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Conclusion;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.Evidence;
import dev.holdfire.agent.engine.model.Tool;
import org.jspecify.annotations.Nullable;

/** What became of an attempt that ran: the table "Outcomes" in docs/calls.md. */
public final class Outcomes {
  private Outcomes() {}

  /** The error is null if the tool returned. A transaction may still change the answer. */
  public static Outcome classify(Tool tool, Evidence seen, @Nullable Throwable error) {
    Outcome stated = seen.stated();
    if (stated != null) {
      return stated;
    }
    if (error == null) {
      return seen.sawDoubt() ? Outcome.UNKNOWN : Outcome.APPLIED;
    }
    return Errors.meansNotApplied(tool, error) ? ownWorkUndone(seen) : Outcome.UNKNOWN;
  }

  /** The outcome of a tool that changed nothing itself, though the writes inside it may have. */
  public static Outcome ownWorkUndone(Evidence seen) {
    return seen.changedSomething() ? Outcome.PARTIAL : Outcome.NOT_APPLIED;
  }

  /** What follows from an outcome. That of a refused or replayed attempt is the earlier call's. */
  public static Conclusion conclude(
      Attempt attempt, Outcome outcome, Evidence seen, @Nullable Throwable error) {
    Tool tool = attempt.tool();
    boolean isInDoubt = tool.isWrite() && outcome.isInDoubt();
    boolean isCutOff = isInDoubt && (seen.sawNoAnswer() || Errors.isLoss(error));
    boolean isLost =
        isInDoubt
            && (isCutOff
                || seen.sawDoubt()
                || outcome == Outcome.PARTIAL
                || seen.reported() == Outcome.UNKNOWN
                || Errors.isServerError(error));
    boolean forbidsRepeat =
        switch (tool.kind()) {
          case MUTATING -> outcome != Outcome.NOT_APPLIED;
          case UNCLASSIFIED -> isCutOff || (isInDoubt && !attempt.runs());
          case IDEMPOTENT, READ_ONLY -> false;
        };
    return new Conclusion(outcome, isLost, forbidsRepeat);
  }
}
