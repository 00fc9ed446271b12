package dev.holdfire.agent.engine.evidence;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.Evidence;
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
  private boolean lostInTransport;
  private boolean innerLayerInDoubt;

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

  /** Notes that the result is an error which the framework can read, as MCP's {@code isError}. */
  public synchronized void failedSoftly() {
    failedSoftly = true;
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
        nestedWritesChangedSomething || items.changedSomething(),
        innerLayerInDoubt || lostInTransport || (sends != null && sends.anyInDoubt()),
        lostInTransport || (sends != null && sends.anyLost()),
        transactions,
        steps.activity());
  }
}
