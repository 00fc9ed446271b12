package dev.holdfire.agent.ledger.memory;

import dev.holdfire.agent.ledger.Entry;

/** An entry where its stripe keeps it: whole in a {@link Row}, or packed in a {@link Page}. */
interface Stored {
  Entry entry();

  String tool();

  /** What {@link HeldObjects} knows its objects by. */
  int ticket();

  /** Whether it is unchanged since {@link #entry} gave this. */
  boolean isStill(Entry seen);

  /**
   * Takes an entry with the same ending and keeps its place in the order of forgetting, if it can.
   */
  boolean update(Entry next);
}
