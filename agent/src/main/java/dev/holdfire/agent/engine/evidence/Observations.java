package dev.holdfire.agent.engine.evidence;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.Evidence;
import dev.holdfire.agent.engine.model.HarmlessStep;
import dev.holdfire.agent.engine.model.InnerTransactions;
import dev.holdfire.agent.engine.model.TransactionOutcome;
import org.jspecify.annotations.Nullable;

/** Collects what the tool, its framework and its clients report about one call, from any thread. */
public final class Observations {
  private final Items items = new Items();
  private final Steps steps = new Steps();
  private @Nullable Outcome reported;
  private @Nullable CallSends sends;
  private InnerTransactions transactions = InnerTransactions.NONE;
  private boolean failedSoftly;
  private @Nullable Throwable errorBehindResult;

  /** For a tool that runs on a server, this stands in place of the steps. */
  private Evidence.@Nullable Activity elsewhere;

  private boolean lostInTransport;
  private boolean innerLayerInDoubt;
  private boolean hasIgnoredStop;

  public synchronized void report(Outcome outcome) {
    reported = outcome;
  }

  public Steps steps() {
    return steps;
  }

  public Items items() {
    return items;
  }

  public synchronized CallSends sends() {
    if (sends == null) {
      sends = new CallSends();
    }
    return sends;
  }

  /** The method, host and path of what left the call in doubt, if that was an HTTP request. */
  public synchronized @Nullable String lostRequest() {
    return sends == null ? null : sends.describeLost();
  }

  /** Notes a retry in the body that observe mode has reported, and lets go on. */
  public synchronized void stopIgnored() {
    hasIgnoredStop = true;
  }

  /** Whether the next request is that retry's, and so must not be counted a second time. */
  public synchronized boolean takeIgnoredStop() {
    boolean had = hasIgnoredStop;
    hasIgnoredStop = false;
    return had;
  }

  /** Notes that the result is an error which the framework can read, as MCP's {@code isError}. */
  public synchronized void failedSoftly() {
    failedSoftly = true;
  }

  /** Notes the error that such a result stands for. */
  public synchronized void errorBecameResult(Throwable error) {
    errorBehindResult = error;
    steps.callFailed(error);
  }

  /** Notes that the tool runs on a server, where it may do anything. */
  public synchronized void runsElsewhere() {
    elsewhere = new Evidence.Activity(true, false, null, null);
  }

  /** Notes that the server has answered with a result that is no error. */
  public synchronized void succeededElsewhere() {
    elsewhere = new Evidence.Activity(true, true, null, null);
  }

  /** Notes that it has not run there after all, whatever the transport did to find that out. */
  public synchronized void turnedAwayElsewhere(HarmlessStep how) {
    elsewhere = new Evidence.Activity(false, false, how, how);
  }

  /** The same if no request that could have carried the call was taken. Returns whether so. */
  public synchronized boolean requestsShowTurnedAway(Throwable error) {
    Evidence.Activity requests = steps.activity();
    HarmlessStep how =
        Errors.failedBeforeSending(error) ? HarmlessStep.NEVER_SENT : requests.lastTurnedAway();
    if (how == null || requests.leftTrace()) {
      return false;
    }
    // A transport gives a refusal the same type of error as a broken connection.
    HarmlessStep last = Errors.isLoss(error) ? HarmlessStep.UNANSWERED_READ : how;
    elsewhere = new Evidence.Activity(false, false, last, how);
    return true;
  }

  /** Notes that a framework's transport failed, whatever the framework makes of the error. */
  public synchronized void transportFailed(Throwable error) {
    lostInTransport = !Errors.failedBeforeSending(error);
  }

  /** Notes the outcome of the same call in another method of the same name, inside this one. */
  public synchronized void innerLayerEnded(Outcome outcome) {
    innerLayerInDoubt = outcome.isInDoubt();
  }

  /** Notes a transaction that began and ended in the body. It is its own if no other write's. */
  public synchronized void transactionEnded(TransactionOutcome outcome, boolean isOwn) {
    transactions = transactions.and(outcome, isOwn);
    if (outcome.isUndone()) {
      steps.transactionUndone();
    }
  }

  /** Whether the body is known to have done more than describe work. */
  public synchronized boolean showAction() {
    return reported != null || sends != null || !items.isEmpty();
  }

  /** All that is known so far. The writes nested in the call are counted elsewhere. */
  public synchronized Evidence evidence(boolean nestedWritesChangedSomething) {
    return new Evidence(
        reported,
        failedSoftly,
        failedSoftly ? errorBehindResult : null,
        nestedWritesChangedSomething || items.changedSomething(),
        innerLayerInDoubt || lostInTransport || (sends != null && sends.anyInDoubt()),
        lostInTransport || (sends != null && sends.anyLost()),
        transactions,
        elsewhere != null ? elsewhere : steps.activity());
  }
}
