package dev.holdfire.agent.engine.model;

/**
 * A retry that must not happen.
 *
 * @param culprit the attempt that forbids it
 */
public record Stop(Attempt culprit, Reason reason) {
  public enum Reason {
    WRITE_BEGAN,
    INSIDE_WRITE,
    AT_CAP,
    WOULD_FAIL_AGAIN
  }

  /** In observe mode the retry goes on. */
  public boolean enforced() {
    return culprit.tool().enforced();
  }
}
