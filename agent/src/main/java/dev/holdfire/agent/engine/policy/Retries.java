package dev.holdfire.agent.engine.policy;

import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.DatabaseWork;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.Stop;
import dev.holdfire.agent.engine.model.Tool;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether a retry library may make another attempt: the table "Stops" in docs/retries.md. */
public final class Retries {
  /**
   * What is known when a retry's attempt has failed.
   *
   * @param unsafeWrite a write of the attempt that another attempt could repeat
   * @param failures the harmless failures that made the attempt fail
   * @param inside null unless the retry runs in the body of a write that must not be repeated
   */
  public record Facts(
      @Nullable Attempt unsafeWrite, List<FailedCall> failures, @Nullable InsideWrite inside) {}

  /** A call that failed without changing anything, or that is safe to repeat. */
  public record FailedCall(Attempt attempt, boolean wouldFailAgain, boolean isAtCap) {}

  /**
   * What is known of a retry's attempt inside the body of a write.
   *
   * @param error null for a retry on a result
   * @param comesFromHarmlessCall whether the error or result is that of a read, or of a write that
   *     may run again
   * @param wasRolledBack whether transactions have undone all that the attempt did
   * @param database what the attempt did in databases
   */
  public record InsideWrite(
      Attempt write,
      @Nullable Throwable error,
      boolean comesFromHarmlessCall,
      boolean wasRolledBack,
      Sent sent,
      DatabaseWork database,
      OtherTrace otherTrace) {}

  /** Where a write has left a trace that is neither a client's request nor a row. */
  public enum OtherTrace {
    NONE,
    /** Before the attempt, or at a point that is not known. */
    IN_CALL,
    IN_ATTEMPT
  }

  /**
   * What clients sent in that attempt.
   *
   * @param anyWrite whether a write may have reached the far side
   * @param anyLostWrite whether such a write has had no answer
   * @param explainsFailure whether one of the requests accounts for the attempt's failure
   */
  public record Sent(boolean anyWrite, boolean anyLostWrite, boolean explainsFailure) {}

  private Retries() {}

  /**
   * The stop, or null if the retry may go on. A stop that is enforced wins over one that is not.
   */
  public static @Nullable Stop mayRetry(Facts facts) {
    Stop other = forFailures(facts.failures);
    if (other == null && facts.inside != null) {
      other = insideWrite(facts.inside);
    }
    Attempt write = facts.unsafeWrite;
    return write != null && (other == null || write.tool().enforced())
        ? new Stop(write, Stop.Reason.WRITE_BEGAN)
        : other;
  }

  /**
   * Whether the same call is bound to fail in the same way.
   *
   * @param isForbiddenByTurn whether a lost write or the loop guard of its turn forbade it
   */
  public static boolean wouldFailAgain(
      Decision decision, boolean isForbiddenByTurn, @Nullable Throwable error) {
    return isForbiddenByTurn
        || decision == Decision.REFUSE_KEY_REUSE
        || decision == Decision.REFUSE_BAD_KEY
        || decision == Decision.REFUSE_ABANDONED
        || decision == Decision.REFUSE_APPLIED
        || decision == Decision.REFUSE_FORGOTTEN
        || Errors.isVersionConflict(error);
  }

  private static @Nullable Stop forFailures(List<FailedCall> failures) {
    for (FailedCall failure : failures) {
      if (failure.wouldFailAgain) {
        return new Stop(failure.attempt, Stop.Reason.WOULD_FAIL_AGAIN);
      }
      if (failure.isAtCap) {
        return new Stop(failure.attempt, Stop.Reason.AT_CAP);
      }
    }
    return null;
  }

  /** Whether the attempt was rolled back or failed in a query, and can have done nothing else. */
  private static boolean isExplainedByDatabase(InsideWrite facts) {
    Throwable error = facts.error;
    if (error == null || error instanceof Error || facts.otherTrace != OtherTrace.NONE) {
      return false;
    }
    DatabaseWork work = facts.database;
    boolean wasUndone = work.wasUndone() || (work.tookPart() && facts.wasRolledBack);
    return Errors.isFromDatabase(error)
        ? wasUndone || work.failedHarmlessly()
        : wasUndone && !Errors.isLoss(error);
  }

  /** An attempt that is not known to have sent nothing may have been the write itself. */
  private static @Nullable Stop insideWrite(InsideWrite facts) {
    Tool tool = facts.write.tool();
    Throwable error = facts.error;
    if (Errors.isVersionConflict(error)) {
      return new Stop(facts.write, Stop.Reason.WOULD_FAIL_AGAIN);
    }
    boolean isDeclaredHarmless =
        error != null
            && (Errors.meansNotApplied(tool, error)
                || (facts.wasRolledBack && tool.transactional()));
    boolean isSeenHarmless =
        facts.comesFromHarmlessCall
            || Errors.failedBeforeSending(error)
            || Errors.wasNotPermitted(error)
            || facts.sent.explainsFailure
            || isExplainedByDatabase(facts);
    boolean leftTrace = facts.database.mayStand() || facts.otherTrace == OtherTrace.IN_ATTEMPT;
    boolean isSafe = !facts.sent.anyWrite && (isDeclaredHarmless || (isSeenHarmless && !leftTrace));
    if (tool.kind() == Tool.Kind.UNCLASSIFIED) {
      isSafe |= !facts.sent.anyLostWrite && !Errors.isLoss(error);
    }
    return isSafe ? null : new Stop(facts.write, Stop.Reason.INSIDE_WRITE);
  }
}
