package dev.holdfire;

import org.jspecify.annotations.Nullable;

/**
 * Thrown by a tool that knows that it changed nothing, so that the call may be tried again, under
 * the cap. Never throw it for a timeout.
 *
 * <p>It counts only when it is the exception thrown, not a cause. If a nested write or an {@link
 * Invocation#item item} was applied or is in doubt, the outcome is {@link Outcome#PARTIAL}.
 */
public class NotAppliedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** With no message. */
  public NotAppliedException() {}

  /** With the reason why nothing was changed. */
  public NotAppliedException(@Nullable String message) {
    super(message);
  }

  /** With the error that kept the write from being sent. */
  public NotAppliedException(@Nullable Throwable cause) {
    super(cause);
  }

  /** With a reason and the error behind it. */
  public NotAppliedException(@Nullable String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
