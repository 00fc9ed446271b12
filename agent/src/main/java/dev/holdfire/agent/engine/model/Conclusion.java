package dev.holdfire.agent.engine.model;

import dev.holdfire.Outcome;

/**
 * An attempt's outcome, and what follows from it.
 *
 * @param isLost whether it is in doubt for want of an answer that says what happened
 * @param forbidsRepeat whether running it again could make a duplicate
 */
public record Conclusion(Outcome outcome, boolean isLost, boolean forbidsRepeat) {
  /** Stands until the attempt has ended. */
  public static final Conclusion OPEN = new Conclusion(Outcome.UNKNOWN, false, false);
}
