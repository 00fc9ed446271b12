package dev.holdfire.agent.ledger.memory;

/** What a full stripe may drop in one step: a settled {@link Row}, or a {@link Page}. */
interface Forgettable {
  String tool();

  long bytes();

  /** False if a repeat would run anyway, so that forgetting it breaks no promise. */
  boolean holdsRepeats();
}
