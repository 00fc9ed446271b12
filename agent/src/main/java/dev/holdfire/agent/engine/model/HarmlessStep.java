package dev.holdfire.agent.engine.model;

import dev.holdfire.agent.ledger.Reason;

/** Something that a write's body did outside the heap, and that provably changed nothing. */
public enum HarmlessStep {
  READ,
  /** A read that was answered with an error. */
  FAILED_READ,
  /** A read that had no answer, which explains a timeout or a lost connection. */
  UNANSWERED_READ,
  /** A write that did not leave the JVM. */
  NEVER_SENT,
  /** A write that the far side turned away. */
  REJECTED,
  /** A database write whose transaction is confirmed rolled back. */
  ROLLED_BACK;

  public Reason reason() {
    return switch (this) {
      case READ, FAILED_READ, UNANSWERED_READ -> Reason.ONLY_READ;
      case NEVER_SENT -> Reason.NEVER_SENT;
      case REJECTED -> Reason.REJECTED;
      case ROLLED_BACK -> Reason.ROLLED_BACK;
    };
  }

  public boolean isTurnedAway() {
    return this == NEVER_SENT || this == REJECTED;
  }

  /** Whether it may be the cause of a timeout or a lost connection. */
  public boolean explainsLoss() {
    return this == UNANSWERED_READ || this == NEVER_SENT;
  }
}
