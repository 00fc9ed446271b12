package dev.holdfire;

import org.jspecify.annotations.Nullable;

/**
 * A write was refused because an identical one is running, is in doubt, or was applied and left no
 * result to replay; or because the retry attempt that it belongs to was abandoned. The cause is the
 * first error, where the agent still holds it.
 */
public class RepeatBlockedException extends HoldfireException {
  private static final long serialVersionUID = 1L;

  /** Called by the agent; public so that tests of error handling can make one. */
  public RepeatBlockedException(String message, String invocationId, @Nullable Throwable cause) {
    super(message, invocationId, cause);
  }
}
