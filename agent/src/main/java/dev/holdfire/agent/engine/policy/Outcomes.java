package dev.holdfire.agent.engine.policy;

import dev.holdfire.Outcome;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Conclusion;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.Evidence;
import dev.holdfire.agent.engine.model.HarmlessStep;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.ledger.Reason;
import org.jspecify.annotations.Nullable;

/** What became of an attempt that ran: the table "Outcomes" in docs/calls.md. */
public final class Outcomes {
  /**
   * An outcome, and why.
   *
   * @param reason null for a plain success
   * @param isToolsOwnError whether it failed though every step went well, and so would fail again
   */
  public record Finding(Outcome outcome, @Nullable Reason reason, boolean isToolsOwnError) {
    public static final Finding APPLIED = new Finding(Outcome.APPLIED, null);

    public Finding(Outcome outcome, @Nullable Reason reason) {
      this(outcome, reason, false);
    }
  }

  private Outcomes() {}

  /** The error is null if the tool returned. A transaction may still change the answer. */
  public static Finding classify(Tool tool, Evidence seen, @Nullable Throwable error) {
    if (seen.reported() != null) {
      return new Finding(seen.reported(), Reason.DECLARED);
    }
    Throwable failure = seen.errorBehindResult() != null ? seen.errorBehindResult() : error;
    if (failure != null) {
      return ofError(tool, seen, failure);
    }
    return seen.failedSoftly() ? ofErrorResult(tool, seen) : ofReturn(tool, seen);
  }

  private static Finding ofErrorResult(Tool tool, Evidence seen) {
    boolean isProof =
        usesEvidence(tool)
            && !leftTrace(seen)
            && (seen.activity().lastStep() != null
                || tool.evidence() == Settings.EvidenceMode.COMPLETE);
    return isProof
        ? new Finding(Outcome.NOT_APPLIED, seen.activity().reason())
        : new Finding(Outcome.UNKNOWN, seen.sawDoubt() ? Reason.LOST_ANSWER : Reason.DECLARED);
  }

  private static Finding ofError(Tool tool, Evidence seen, Throwable error) {
    if (Errors.meansNotApplied(tool, error)) {
      return ofDeclaredError(tool, seen);
    }
    boolean isProof = usesEvidence(tool) && !leftTrace(seen) && !(error instanceof Error);
    Finding harmless = isProof ? ofErrorWithoutTrace(tool, seen.activity(), error) : null;
    return harmless != null ? harmless : new Finding(Outcome.UNKNOWN, reasonForDoubt(seen, error));
  }

  /** The outcome of a tool that changed nothing itself, though the writes inside it may have. */
  public static Finding ownWorkUndone(Evidence seen, Reason reason) {
    return seen.changedSomething()
        ? new Finding(Outcome.PARTIAL, Reason.LEFT_A_TRACE)
        : new Finding(Outcome.NOT_APPLIED, reason);
  }

  /** What follows from an outcome. That of a refused or replayed attempt is the earlier call's. */
  public static Conclusion conclude(
      Attempt attempt, Finding finding, Evidence seen, @Nullable Throwable error) {
    Tool tool = attempt.tool();
    Outcome outcome = finding.outcome;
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
    return new Conclusion(outcome, finding.reason, isLost, forbidsRepeat, finding.isToolsOwnError);
  }

  private static Finding ofReturn(Tool tool, Evidence seen) {
    if (seen.sawDoubt()) {
      return new Finding(Outcome.UNKNOWN, Reason.LOST_ANSWER);
    }
    HarmlessStep turnedAway = seen.activity().lastTurnedAway();
    return turnedAway != null && usesEvidence(tool) && !leftTrace(seen)
        ? new Finding(Outcome.NOT_APPLIED, turnedAway.reason())
        : Finding.APPLIED;
  }

  /** The class of an error cannot know what happened earlier in the body. */
  private static Finding ofDeclaredError(Tool tool, Evidence seen) {
    if (usesEvidence(tool) && seen.sawDoubt()) {
      return new Finding(Outcome.UNKNOWN, Reason.LOST_ANSWER);
    }
    return usesEvidence(tool) && seen.activity().hadWriteAccepted()
        ? new Finding(Outcome.PARTIAL, Reason.LEFT_A_TRACE)
        : ownWorkUndone(seen, Reason.DECLARED);
  }

  /** Null if the lack of a trace proves nothing. */
  private static @Nullable Finding ofErrorWithoutTrace(
      Tool tool, Evidence.Activity activity, Throwable error) {
    HarmlessStep last = activity.lastStep();
    // A database that has confirmed a rollback was not cut off, though a statement timed out.
    boolean isExplained =
        last != null
            && (last.explainsLoss()
                || (last == HarmlessStep.ROLLED_BACK && Errors.isFromDatabase(error)));
    if (Errors.isLoss(error) && !isExplained) {
      return null;
    }
    if (McpAnswers.turnsAway(error)) {
      return new Finding(Outcome.NOT_APPLIED, Reason.REJECTED);
    }
    if (tool.evidence() == Settings.EvidenceMode.COMPLETE) {
      return new Finding(Outcome.NOT_APPLIED, activity.reason());
    }
    boolean isOwnError = last == HarmlessStep.READ && tool.kind() == Tool.Kind.MUTATING;
    return last == null ? null : new Finding(Outcome.NOT_APPLIED, activity.reason(), isOwnError);
  }

  private static Reason reasonForDoubt(Evidence seen, Throwable error) {
    HarmlessStep last = seen.activity().lastStep();
    // A read that failed last accounts for the error, and then no write's answer was lost.
    boolean isOfRead = last == HarmlessStep.UNANSWERED_READ || last == HarmlessStep.FAILED_READ;
    if (seen.sawDoubt() || (!isOfRead && (Errors.isLoss(error) || Errors.isServerError(error)))) {
      return Reason.LOST_ANSWER;
    }
    return leftTrace(seen) ? Reason.LEFT_A_TRACE : Reason.NOTHING_SEEN;
  }

  static boolean usesEvidence(Tool tool) {
    return tool.isWrite() && tool.evidence() != Settings.EvidenceMode.OFF;
  }

  static boolean leftTrace(Evidence seen) {
    return seen.activity().leftTrace() || seen.changedSomething() || seen.sawDoubt();
  }
}
