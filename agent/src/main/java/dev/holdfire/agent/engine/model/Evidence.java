package dev.holdfire.agent.engine.model;

import dev.holdfire.Outcome;
import dev.holdfire.agent.ledger.Reason;
import org.jspecify.annotations.Nullable;

/**
 * What is known of an attempt's body, apart from its result or error.
 *
 * @param reported the outcome that the tool gave itself
 * @param failedSoftly whether its result is an error that a framework can read
 * @param errorBehindResult what that result stands for, if that is known
 * @param changedSomething whether a nested write or an item was applied or is in doubt
 * @param sawDoubt whether a client, a transport or an inner method of the same name left this very
 *     write in doubt
 * @param sawNoAnswer whether that was for want of any answer, as opposed to a server's error
 */
public record Evidence(
    @Nullable Outcome reported,
    boolean failedSoftly,
    @Nullable Throwable errorBehindResult,
    boolean changedSomething,
    boolean sawDoubt,
    boolean sawNoAnswer,
    InnerTransactions transactions,
    Activity activity) {
  public static final Evidence NONE =
      new Evidence(null, false, null, false, false, false, InnerTransactions.NONE, Activity.NONE);

  /**
   * What the body was seen doing outside the heap.
   *
   * @param leftTrace whether any of it may have had an effect
   * @param hadWriteAccepted whether a client's write was answered with success
   * @param lastStep the latest thing that provably changed nothing
   * @param lastTurnedAway the latest write that was never sent, or was turned away
   */
  public record Activity(
      boolean leftTrace,
      boolean hadWriteAccepted,
      @Nullable HarmlessStep lastStep,
      @Nullable HarmlessStep lastTurnedAway) {
    public static final Activity NONE = new Activity(false, false, null, null);

    /** Why it changed nothing. A call whose write was turned away has not "only read". */
    public Reason reason() {
      Reason ofLast = lastStep == null ? Reason.NOTHING_SEEN : lastStep.reason();
      return ofLast == Reason.ONLY_READ && lastTurnedAway != null
          ? lastTurnedAway.reason()
          : ofLast;
    }
  }

  /** The outcome that the tool or its framework has stated, if either has. */
  public @Nullable Outcome stated() {
    return reported == null && failedSoftly ? Outcome.UNKNOWN : reported;
  }
}
