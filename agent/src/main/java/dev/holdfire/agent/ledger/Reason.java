package dev.holdfire.agent.ledger;

/** Why a write that was not simply applied has its outcome. The names are public and stored. */
public enum Reason {
  /** The tool said so, by its error or a report. */
  DECLARED,
  NEVER_SENT,
  /** The far side turned the write away. */
  REJECTED,
  ONLY_READ,
  ROLLED_BACK,
  LOST_ANSWER,
  /** It failed after doing something that may have had an effect. */
  LEFT_A_TRACE,
  /** It failed, and nothing that was seen says what it had done by then. */
  NOTHING_SEEN,
  CRASHED
}
