package dev.holdfire.agent.engine.policy;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.model.Evidence;
import dev.holdfire.agent.engine.model.InnerTransactions;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.model.TransactionOutcome;
import org.jspecify.annotations.Nullable;

/** What transactions make of a write's own outcome: "Outcomes" in docs/transactions.md. */
public final class Rollbacks {
  /** What a transaction has done to a write. */
  public enum Effect {
    /** The write's own outcome stands. */
    NONE,
    /** All that the write itself did is undone. */
    UNDONE,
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
      Tool tool, Outcome own, Evidence seen, boolean isEnlisted, boolean isDeclaredOnTool) {}

  private Rollbacks() {}

  /** The effect of the transactions that began and ended inside the write's body. */
  public static Effect ofInner(Facts write) {
    if (write.own == Outcome.NOT_APPLIED || write.seen.stated() != null) {
      return Effect.NONE;
    }
    InnerTransactions inner = write.seen.transactions();
    // Under an outer transaction the body may have written there as well.
    if (!write.isEnlisted && inner.allUndone() && isAllInTransaction(write)) {
      return Effect.UNDONE;
    }
    return write.own == Outcome.APPLIED && inner.sawCommitFail() ? Effect.DOUBTFUL : Effect.NONE;
  }

  /** The effect of the transactions around the write, once they have ended. */
  public static Effect ofOuter(Facts write, TransactionOutcome outcome) {
    if (outcome == TransactionOutcome.COMMITTED || write.own == Outcome.NOT_APPLIED) {
      return Effect.NONE;
    }
    return outcome.isUndone() && isAllInTransaction(write) ? Effect.UNDONE : Effect.DOUBTFUL;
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
  public static boolean awaitsOthers(
      Tool tool, boolean isDeclaredOnTool, TransactionOutcome joint) {
    return joint == TransactionOutcome.COMMITTED
        || (joint.isUndone() && tool.transactional() && !isDeclaredOnTool);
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
