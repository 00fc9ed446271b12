package dev.holdfire.agent.engine.model;

import dev.holdfire.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * What is known of an attempt's body, apart from its result or error.
 *
 * @param reported the outcome that the tool gave itself
 * @param failedSoftly whether its result is an error that a framework can read
 * @param changedSomething whether a nested write or an item was applied or is in doubt
 * @param sawDoubt whether a client, a transport or an inner method of the same name left this very
 *     write in doubt
 * @param sawNoAnswer whether that was for want of any answer, as opposed to a server's error
 */
public record Evidence(
    @Nullable Outcome reported,
    boolean failedSoftly,
    boolean changedSomething,
    boolean sawDoubt,
    boolean sawNoAnswer,
    InnerTransactions transactions) {
  public static final Evidence NONE =
      new Evidence(null, false, false, false, false, InnerTransactions.NONE);

  /** The outcome that the tool or its framework has stated, if either has. */
  public @Nullable Outcome stated() {
    return reported == null && failedSoftly ? Outcome.UNKNOWN : reported;
  }
}
