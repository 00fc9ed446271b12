package dev.holdfire.agent.engine;

/**
 * How the transactions ended that ran wholly inside a write's body, or inside a retry's attempt.
 *
 * @param failedCommit of one in which no other write takes the blame; a later commit makes good a
 *     rejection
 */
record InnerTransactions(boolean anyUndone, boolean anyMayStand, Fate failedCommit) {
  static final InnerTransactions NONE = new InnerTransactions(false, false, Fate.COMMITTED);

  /** Tells the frames on this thread that a transaction inside them has ended. */
  static void note(Fate fate, boolean hadWrites) {
    boolean isBlameTaken = hadWrites;
    for (Frame frame = Frame.unclosed(Strand.current().frame());
        frame != null;
        frame = frame.parent()) {
      if (frame instanceof RetryAttempt attempt) {
        attempt.history().effects.transactionEnded(fate);
      } else if (frame instanceof Call call && call.tool.isDeclaredWrite()) {
        synchronized (call) {
          call.transactionsInside = call.transactionsInside.and(fate, !isBlameTaken);
        }
        isBlameTaken = true;
      }
    }
  }

  InnerTransactions and(Fate fate, boolean isOwn) {
    boolean isLatest = isOwn && fate != Fate.ROLLED_BACK && failedCommit != Fate.UNKNOWN;
    return new InnerTransactions(
        anyUndone || fate.isUndone(),
        anyMayStand || !fate.isUndone(),
        isLatest ? fate : failedCommit);
  }

  boolean isEmpty() {
    return !anyUndone && !anyMayStand;
  }

  boolean allUndone() {
    return anyUndone && !anyMayStand;
  }

  boolean sawCommitFail() {
    return failedCommit != Fate.COMMITTED;
  }
}
