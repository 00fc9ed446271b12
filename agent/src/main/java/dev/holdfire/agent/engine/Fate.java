package dev.holdfire.agent.engine;

/** What became of the work of a transaction, or of its work since a savepoint. */
public enum Fate {
  COMMITTED,
  /** The application asked for a rollback, and got it. */
  ROLLED_BACK,
  /** The application asked for a commit, and the database is known to have rolled back instead. */
  REJECTED,
  /** No answer says which. */
  UNKNOWN;

  boolean isUndone() {
    return this == ROLLED_BACK || this == REJECTED;
  }
}
