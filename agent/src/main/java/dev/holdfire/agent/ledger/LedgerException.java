package dev.holdfire.agent.ledger;

import dev.holdfire.agent.config.LedgerLocation;

/** The ledger cannot record. The message says why, and may be shown to the caller. */
public final class LedgerException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean mayHaveBeenStored;

  public LedgerException(String reason) {
    this(reason, false);
  }

  public LedgerException(String reason, boolean mayHaveBeenStored) {
    super(reason, null, false, false);
    this.mayHaveBeenStored = mayHaveBeenStored;
  }

  public static LedgerException unavailable(
      LedgerLocation location, String reason, boolean mayHaveBeenStored) {
    return new LedgerException(
        "the ledger " + location + " is unavailable: " + reason, mayHaveBeenStored);
  }

  /** Whether the change was sent and its answer lost, so that the store may have it, or get it. */
  public boolean mayHaveBeenStored() {
    return mayHaveBeenStored;
  }
}
