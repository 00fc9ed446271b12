package dev.holdfire;

import org.jspecify.annotations.Nullable;

/** An {@link IdempotencyKey} came again with other arguments. The earlier result is not shown. */
public class KeyReuseException extends HoldfireException {
  private static final long serialVersionUID = 1L;

  /** Called by the agent; public so that tests of error handling can make one. */
  public KeyReuseException(String message, String invocationId, @Nullable Throwable cause) {
    super(message, invocationId, cause);
  }
}
