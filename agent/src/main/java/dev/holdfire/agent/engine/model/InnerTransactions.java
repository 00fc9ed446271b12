package dev.holdfire.agent.engine.model;

/**
 * How the transactions ended that ran wholly inside a write's body, or inside a retry's attempt.
 *
 * @param failedCommit how a commit failed, in a transaction that held no other write to take the
 *     blame. A later commit makes up for a rejected one, but not for one whose answer was lost
 */
public record InnerTransactions(
    boolean anyUndone, boolean anyMayStand, TransactionOutcome failedCommit) {
  public static final InnerTransactions NONE =
      new InnerTransactions(false, false, TransactionOutcome.COMMITTED);

  public InnerTransactions and(TransactionOutcome outcome, boolean isOwn) {
    boolean isLatest =
        isOwn
            && outcome != TransactionOutcome.ROLLED_BACK
            && failedCommit != TransactionOutcome.UNKNOWN;
    return new InnerTransactions(
        anyUndone || outcome.isUndone(),
        anyMayStand || !outcome.isUndone(),
        isLatest ? outcome : failedCommit);
  }

  public boolean isEmpty() {
    return !anyUndone && !anyMayStand;
  }

  public boolean allUndone() {
    return anyUndone && !anyMayStand;
  }

  public boolean sawCommitFail() {
    return failedCommit != TransactionOutcome.COMMITTED;
  }
}
