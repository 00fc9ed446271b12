package dev.holdfire;

import org.jspecify.annotations.Nullable;

/**
 * A write was refused because it could not be recorded first. Nothing was changed, and reads go on.
 */
public class LedgerUnavailableException extends HoldfireException {
  private static final long serialVersionUID = 1L;

  /** Called by the agent; public so that tests of error handling can make one. */
  public LedgerUnavailableException(
      String message, String invocationId, @Nullable Throwable cause) {
    super(message, invocationId, cause);
  }
}
