package dev.holdfire.agent.engine.policy;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.model.DatabaseWork;
import dev.holdfire.agent.engine.model.Evidence;
import dev.holdfire.agent.engine.model.InnerTransactions;
import dev.holdfire.agent.engine.model.SqlKind;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.model.TransactionOutcome;
import org.jspecify.annotations.Nullable;

/** What transactions make of a write's own outcome: "Transactions" in docs/evidence.md. */
public final class Rollbacks {
  /** What a transaction has done to a write. */
  public enum Effect {
    /** The write's own outcome stands. */
    NONE,
    /** All that the write itself did is undone. */
    UNDONE,
    /** It deferred no work that stands, so what its body was seen doing proves it harmless. */
    CLEARED,
    /** Some of what the write did may be gone. */
    DOUBTFUL
  }

  /**
   * What is known of a write whose body has ended.
   *
   * @param own its outcome before transactions are considered
   * @param isEnlisted whether it began inside a transaction
   * @param isDeclaredOnTool whether the tool's own method declares that transaction
   */
  public record Facts(
      Tool tool,
      Outcome own,
      Evidence seen,
      boolean isEnlisted,
      boolean isDeclaredOnTool,
      Work work) {}

  /**
   * Where the write was seen to work.
   *
   * @param leftOtherTrace whether it left a trace that is neither a client's request nor a row in a
   *     transaction
   * @param sentMessage whether it sent a message that a broker's transaction may commit
   */
  public record Work(DatabaseWork database, boolean leftOtherTrace, boolean sentMessage) {
    public static final Work NONE = new Work(DatabaseWork.NONE, false, false);
  }

  private Rollbacks() {}

  /** The effect of the transactions that began and ended inside the write's body. */
  public static Effect ofInner(Facts write) {
    if (write.own == Outcome.NOT_APPLIED || write.seen.stated() != null) {
      return Effect.NONE;
    }
    InnerTransactions inner = write.seen.transactions();
    // Under an outer transaction the body may have written there as well.
    boolean isUndone =
        (inner.allUndone() && isAllInTransaction(write)) || returnedAfterUndoneRows(write);
    if (!write.isEnlisted && isUndone) {
      return Effect.UNDONE;
    }
    return write.own == Outcome.APPLIED && inner.sawCommitFail() ? Effect.DOUBTFUL : Effect.NONE;
  }

  /**
   * Whether the transactions around a write have kept none of the work that it may have deferred.
   *
   * @param sqlSince the most that any statement on their thread may have done since the write began
   */
  public static boolean keptNothingDeferred(TransactionOutcome outcome, SqlKind sqlSince) {
    return outcome.isUndone()
        ? sqlSince != SqlKind.OTHER
        : outcome == TransactionOutcome.COMMITTED && sqlSince == SqlKind.QUERY;
  }

  /**
   * The effect of the transactions around the write, once they have ended.
   *
   * @param reviewed the outcome that the evidence gives, now that their end is part of it
   */
  public static Effect ofOuter(Facts write, TransactionOutcome outcome, Outcome reviewed) {
    if (write.own == Outcome.NOT_APPLIED) {
      return Effect.NONE;
    }
    if (outcome.isUndone() && (isAllInTransaction(write) || returnedAfterUndoneRows(write))) {
      return Effect.UNDONE;
    }
    if (reviewed == Outcome.NOT_APPLIED) {
      return Effect.CLEARED;
    }
    return outcome == TransactionOutcome.COMMITTED || madeOnlyRequests(write)
        ? Effect.NONE
        : Effect.DOUBTFUL;
  }

  /** Whether the write has no part in a broker's transaction, and so follows the others alone. */
  public static boolean staysOutOfBrokers(Facts write) {
    return Outcomes.usesEvidence(write.tool)
        && !write.work.leftOtherTrace
        && !write.seen.changedSomething()
        && (write.work.database.tookPart() || write.own != Outcome.APPLIED);
  }

  /**
   * The joint outcome of the transactions around a write, after one more of them has ended. A write
   * may have effects in each, so it is applied only if all commit, and undone only if none does.
   *
   * @param earlier the joint outcome of those that ended before; null if this is the first
   */
  public static TransactionOutcome joint(
      @Nullable TransactionOutcome earlier, TransactionOutcome latest) {
    boolean agrees =
        earlier == null || earlier == latest || (earlier.isUndone() && latest.isUndone());
    return agrees ? latest : TransactionOutcome.UNKNOWN;
  }

  /** Whether the transactions that are still open around a write could change its outcome. */
  public static boolean awaitsOthers(Facts write, TransactionOutcome joint) {
    boolean mayBeUndone =
        write.tool.transactional()
            ? !write.isDeclaredOnTool || write.work.sentMessage
            : Outcomes.usesEvidence(write.tool);
    return joint == TransactionOutcome.COMMITTED || (joint.isUndone() && mayBeUndone);
  }

  private static boolean returnedAfterUndoneRows(Facts write) {
    return write.own == Outcome.APPLIED
        && write.seen.stated() == null
        && Outcomes.usesEvidence(write.tool)
        && write.work.database.wasUndone()
        && !Outcomes.leftTrace(write.seen);
  }

  /** Whether it returned after answered requests, and did nothing that a transaction could hold. */
  private static boolean madeOnlyRequests(Facts write) {
    return write.own == Outcome.APPLIED
        && Outcomes.usesEvidence(write.tool)
        && !write.tool.transactional()
        && write.seen.activity().hadWriteAccepted()
        && !write.seen.changedSomething()
        && !write.work.database.tookPart()
        && !write.work.leftOtherTrace;
  }

  /**
   * Whether the tool says that all its effects are in the transaction, and nothing that was seen
   * says otherwise. A commit in its body may be the transaction that it means, unless its method
   * declares another.
   */
  private static boolean isAllInTransaction(Facts write) {
    boolean isMeant = write.isDeclaredOnTool || !write.seen.transactions().anyMayStand();
    return write.tool.transactional() && isMeant && !write.seen.sawDoubt();
  }
}
