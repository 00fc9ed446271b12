package dev.holdfire;

/** What became of a write. */
public enum Outcome {
  /** It happened. */
  APPLIED,
  /** Nothing happened, so it may be tried again. */
  NOT_APPLIED,
  /** Some of it happened. */
  PARTIAL,
  /** It may have happened. */
  UNKNOWN;

  /** Whether a repeat could duplicate an effect that nobody has confirmed. */
  public boolean isInDoubt() {
    return this == PARTIAL || this == UNKNOWN;
  }
}
