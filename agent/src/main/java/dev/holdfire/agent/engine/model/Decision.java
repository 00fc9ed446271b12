package dev.holdfire.agent.engine.model;

/** What happens to an attempt, and why. */
public enum Decision {
  RUN_NEW,
  RUN_AGAIN,
  REPLAY,
  REFUSE_RUNNING,
  REFUSE_IN_DOUBT,
  REFUSE_APPLIED,
  REFUSE_FORGOTTEN,
  REFUSE_KEY_REUSE,
  REFUSE_MISMATCH,
  REFUSE_AT_CAP,
  REFUSE_ABANDONED,
  REFUSE_BAD_KEY,
  REFUSE_UNRECORDED;

  public boolean isRun() {
    return this == RUN_NEW || this == RUN_AGAIN;
  }
}
