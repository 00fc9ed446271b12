package dev.holdfire.agent.ledger;

/** The ledger cannot record. The message says why, and may be shown to the caller. */
public final class LedgerException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public LedgerException(String reason) {
    super(reason, null, false, false);
  }
}
