package dev.holdfire.agent.engine.model;

import dev.holdfire.Outcome;
import dev.holdfire.agent.ledger.Reason;
import org.jspecify.annotations.Nullable;

/**
 * An attempt's outcome, and what follows from it.
 *
 * @param reason null for a plain success
 * @param isLost whether it is in doubt for want of an answer that says what happened
 * @param forbidsRepeat whether running it again could make a duplicate
 * @param isToolsOwnError whether it failed though every step went well, and so would fail again
 */
public record Conclusion(
    Outcome outcome,
    @Nullable Reason reason,
    boolean isLost,
    boolean forbidsRepeat,
    boolean isToolsOwnError) {
  /** Stands until the attempt has ended. */
  public static final Conclusion OPEN = new Conclusion(Outcome.UNKNOWN, null, false, false, false);

  /** Whether its writes were all turned away, which is no failure if the tool then returned. */
  public boolean wasTurnedAway() {
    return outcome == Outcome.NOT_APPLIED
        && (reason == Reason.NEVER_SENT || reason == Reason.REJECTED);
  }
}
