package dev.holdfire.agent.engine.model;

/** What became of the work of a transaction, or of its work since a savepoint. */
public enum TransactionOutcome {
  COMMITTED,
  /** The application asked for a rollback, and got it. */
  ROLLED_BACK,
  /** The application asked for a commit, and the database is known to have rolled back instead. */
  REJECTED,
  /** No answer says which. */
  UNKNOWN;

  public boolean isUndone() {
    return this == ROLLED_BACK || this == REJECTED;
  }
}
