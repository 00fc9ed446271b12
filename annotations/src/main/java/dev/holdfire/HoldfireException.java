package dev.holdfire;

import org.jspecify.annotations.Nullable;

/**
 * The agent refused an attempt: the tool's body did not run. The message is plain language that can
 * be shown to a person or a model. It holds no arguments and no text of an earlier error.
 */
public class HoldfireException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String invocationId;

  /** Called by the agent; public so that tests of error handling can make one. */
  public HoldfireException(String message, String invocationId, @Nullable Throwable cause) {
    super(message, cause);
    this.invocationId = invocationId;
  }

  /** The invocation that the refused attempt belongs to, as {@link Holdfire#resolve} takes it. */
  public String invocationId() {
    return invocationId;
  }
}
