package dev.holdfire.agent.engine.retry;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Effects;
import dev.holdfire.agent.engine.call.Surrounding;
import dev.holdfire.agent.engine.evidence.Rows;
import dev.holdfire.agent.engine.evidence.Steps;
import dev.holdfire.agent.engine.frame.FailureCounts;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.model.TransactionOutcome;
import dev.holdfire.agent.engine.policy.Duplicates;
import dev.holdfire.agent.engine.send.SendHistory;
import dev.holdfire.agent.identity.Digest;
import org.jspecify.annotations.Nullable;

/** One attempt of a retry library, on whichever threads it runs. */
public final class RetryAttempt extends Surrounding
    implements SendHistory.Keeper, Rows.Keeper, Steps.Part {
  final RetryLoop loop;
  private volatile @Nullable RetryAttemptHistory history;

  RetryAttempt(RetryLoop loop, @Nullable Frame parent, @Nullable RequestRun run) {
    super(parent, callerOf(parent), run);
    this.loop = loop;
  }

  /** Whether a call in it was refused, so that its error may be Holdfire's doing. */
  public boolean hasRefused() {
    RetryAttemptHistory known = history;
    return known != null && known.hasRefused();
  }

  @Override
  public SendHistory sends() {
    return history().sends;
  }

  @Override
  public Rows rows() {
    return history().rows;
  }

  @Override
  public void trace() {
    history().hasTrace = true;
  }

  @Override
  public boolean hasTrace() {
    RetryAttemptHistory known = history;
    return known != null && known.hasTrace;
  }

  RetryAttemptHistory history() {
    RetryAttemptHistory known = history;
    return known != null ? known : beginHistory();
  }

  @Nullable RetryAttemptHistory historyIfAny() {
    return history;
  }

  void abandon(long until) {
    history().effects.abandon(until);
    endRun();
  }

  /** An abandoned attempt stays in the chain of the tasks that it left, to refuse their writes. */
  void closeUnlessAbandoned() {
    RetryAttemptHistory known = history;
    if (known == null) {
      markClosedWithoutFence();
    } else {
      known.dropError();
      synchronized (known.effects) {
        if (!known.effects.isAbandoned()) {
          markClosed();
        }
      }
    }
    endRun();
  }

  @Override
  protected boolean isUnderWay() {
    return !loop.hasEnded();
  }

  @Override
  protected FailureCounts failureCounts() {
    return loop.memory().counts;
  }

  @Override
  protected Effects effects() {
    return history().effects;
  }

  @Override
  protected boolean tiesAttemptsTogether() {
    return true;
  }

  @Override
  protected @Nullable Attempt takeEarlierSuccess(Digest call) {
    return loop.memory().takeEarlierSuccess(call);
  }

  @Override
  protected Duplicates.Retry observedCallBegins(Tool tool) {
    RetryMemory memory = loop.memory();
    return new Duplicates.Retry(
        loop.source, memory.wouldHaveStopped(), memory.wasCalledEarlier(tool, this));
  }

  @Override
  protected void callWaits(Call call) {
    history().awaited.add(call);
  }

  @Override
  protected void callStoppedWaiting(Call call) {
    history().awaited.remove(call);
  }

  @Override
  protected void callEnded(Ended ended) {
    history().callEnded(ended);
  }

  @Override
  protected void callConcluded(Ended ended, boolean hasChanged) {
    if (ended.isCounted()) {
      callEnded(ended);
    }
  }

  @Override
  protected boolean transactionEnded(TransactionOutcome outcome, boolean isUnclaimed) {
    history().effects.transactionEnded(outcome);
    return false;
  }

  private synchronized RetryAttemptHistory beginHistory() {
    RetryAttemptHistory known = history;
    if (known == null) {
      known = new RetryAttemptHistory(new SendHistory(loop.memory().sends));
      history = known;
    }
    return known;
  }
}
