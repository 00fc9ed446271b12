package dev.holdfire;

import org.jspecify.annotations.Nullable;

/**
 * A call has used up its failed attempts or its time budget. The cause is the last error, where the
 * agent still holds it.
 */
public class RetryLimitException extends HoldfireException {
  private static final long serialVersionUID = 1L;

  /** Called by the agent; public so that tests of error handling can make one. */
  public RetryLimitException(String message, String invocationId, @Nullable Throwable cause) {
    super(message, invocationId, cause);
  }
}
