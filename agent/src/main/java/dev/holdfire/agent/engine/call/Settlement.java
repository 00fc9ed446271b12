package dev.holdfire.agent.engine.call;

import dev.holdfire.Outcome;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.frame.FailureCountRoom;
import dev.holdfire.agent.engine.frame.FailureCounts;
import dev.holdfire.agent.engine.frame.Tick;
import dev.holdfire.agent.engine.journal.Claim;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.Explanations;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.model.TransactionOutcome;
import dev.holdfire.agent.engine.model.WriteRecord;
import dev.holdfire.agent.engine.policy.Cap;
import dev.holdfire.agent.engine.policy.Outcomes;
import dev.holdfire.agent.engine.policy.Rollbacks;
import dev.holdfire.agent.heap.RecentObjects;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.log.Log;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ends a call exactly once, and tells the cap, the frames around it and the ledger. */
public final class Settlement {
  private final Settings settings;
  private final Clock clock;
  private final Recording recording;
  private final PendingCalls pending;
  private final Explanations explanations;
  private final RecentObjects recent;
  private final FailureCountRoom room;

  /** The claims of calls whose settlement met a fault. */
  private @Nullable HeldClaim unrecorded;

  public Settlement(
      Settings settings,
      Clock clock,
      Recording recording,
      PendingCalls pending,
      Explanations explanations,
      RecentObjects recent,
      FailureCountRoom room) {
    this.settings = settings;
    this.clock = clock;
    this.recording = recording;
    this.pending = pending;
    this.explanations = explanations;
    this.recent = recent;
    this.room = room;
  }

  /** Never throws: the caller gets the tool's own result whatever happens here. */
  void settle(Call call, @Nullable Object result, @Nullable Throwable error) {
    boolean isFirst = false;
    TransactionPart transaction = null;
    try {
      transaction = call.transaction();
      Effects nested = call.nestedWrites();
      if (nested != null) {
        nested.catchUp();
      }
      // The transaction's lock comes first, so that it ends wholly before or after this call.
      synchronized (transaction == null ? call : transaction.lock()) {
        // A second thread that sees the same future complete waits here until all is recorded.
        synchronized (call) {
          isFirst = !call.isClosed();
          if (isFirst) {
            try {
              end(call, result, error);
            } finally {
              close(call);
            }
          }
        }
      }
    } catch (Throwable fault) {
      // No method is called until the claim is listed, for the fault may be a lack of stack.
      synchronized (this) {
        HeldClaim held = call.heldClaim;
        if (held != null && !held.isListed) {
          held.isListed = true;
          held.nextUnrecorded = unrecorded;
          unrecorded = held;
        }
      }
      Log.fault("The outcome of invocation " + call.id() + " is not recorded yet", fault);
    }
    if (isFirst && (transaction == null || !transaction.hasWaited())) {
      call.endSpan(result, error);
    }
  }

  /** Also notes the decision, which a server needs for its status. */
  void settleRefusal(Call call, Admitted admitted, Throwable refusal) {
    settle(call, null, refusal);
    Decision decision =
        admitted.endsTurn() ? Decision.REFUSE_AT_CAP : admitted.attempt().decision();
    Throwable fault = decision == Decision.REFUSE_BAD_KEY ? admitted.fault() : null;
    explanations.refused(
        refusal, new Explanations.Refused(decision, fault == null ? null : fault.getMessage()));
  }

  /** The final outcome of a write that waited for its transactions. */
  public Outcomes.Finding outcomeAfter(
      Call write, TransactionOutcome transaction, @Nullable Throwable error) {
    return Judging.afterTransaction(
        write,
        new Outcomes.Finding(write.outcome(), write.conclusion().reason()),
        transaction,
        error);
  }

  /** What is known so far of a write inside transactions. */
  public static Rollbacks.Facts factsOf(Call write) {
    return Judging.factsOf(write, write.outcome());
  }

  /**
   * Tells the cap and the frames the final outcome of a write that waited for its transactions.
   *
   * @param failure of the commit
   */
  public void conclude(
      Call write,
      Outcomes.Finding finding,
      TransactionPart.Provisional before,
      @Nullable Throwable failure) {
    Throwable error = before.error() != null ? before.error() : failure;
    Judging.conclude(write, finding, error);
    Outcome outcome = finding.outcome();
    boolean hasChanged = before.record().outcome() != outcome;
    WriteRecord record =
        hasChanged ? before.record().revised(outcome, write.items(), error) : before.record();
    Watchers watchers = write.watchers();
    if (hasChanged && (before.error() != null || isWatched(write))) {
      explanations.revise(before.record(), record);
    }
    if (watchers != null) {
      watchers.ended(record, true);
    }
    Surrounding.Ended ended =
        new Surrounding.Ended(write, null, error, !before.isCounted() && count(write, error));
    write.tellOuter(frame -> frame.callConcluded(ended, hasChanged));
    write.transactionsEnded();
    write.endSpan(before.result(), error);
  }

  /** Tries again to record the outcomes whose settlement met a fault. */
  public void retryUnrecorded() {
    for (HeldClaim held = firstUnrecorded(); held != null; held = firstUnrecorded()) {
      recording.end(held.call, null);
    }
  }

  /** Takes back the admission of a call that has turned out to be no attempt of its own. */
  void withdraw(Call call) {
    if (call.hasObservations()) {
      call.observations().steps().callEnds(false);
    }
    TransactionPart transaction = call.transaction();
    if (transaction != null && !call.isClosed()) {
      transaction.drop();
    }
    synchronized (call) {
      if (call.isClosed()) {
        return;
      }
      call.withdrawn(recording.hasTwin(call));
      recording.release(call);
      Watchers watchers = call.watchers();
      if (watchers != null) {
        watchers.withdrawn();
      }
      close(call);
    }
  }

  private void end(Call call, @Nullable Object result, @Nullable Throwable error) {
    Judging.conclude(call, Judging.atExit(call, error), error);
    TransactionPart transaction = call.transaction();
    HeldClaim held = call.heldClaim;
    Claim claim = held == null ? null : held.claim;
    boolean isCounted =
        (transaction != null && transaction.holdsBack(claim))
            ? reportForNow(call, transaction, result, error)
            : report(call, error);
    Tick tick = call.distinguishingTick();
    if (tick != null) {
      tick.made(call.identity().digest());
    }
    if (call.parent() != null) {
      Surrounding.Ended ended = new Surrounding.Ended(call, result, error, isCounted);
      call.tellOuter(frame -> frame.callEnded(ended));
    }
    if (call.tool().kind() == Tool.Kind.UNCLASSIFIED
        && (!call.conclusion().forbidsRepeat() || call.defersToNestedWrite())) {
      recording.release(call);
      return;
    }
    if (error == null) {
      recording.keepResult(call, result);
    }
    recording.end(call, error);
  }

  /** Returns whether the cap has counted the attempt. */
  private boolean report(Call call, @Nullable Throwable error) {
    boolean isCounted = count(call, error);
    if (call.tool().isWrite() && (error != null || isWatched(call))) {
      list(call, Judging.describe(call, error), error, true);
    }
    return isCounted;
  }

  /** The same, but doing nothing that {@link #conclude} could not take back. */
  private boolean reportForNow(
      Call call, TransactionPart transaction, @Nullable Object result, @Nullable Throwable error) {
    WriteRecord record = Judging.describe(call, error);
    // Resetting the count has to wait, or commits that keep failing would never be capped.
    boolean countsNow = !call.attempt().runs() || Cap.allowsAnother(call.tool(), call.outcome());
    transaction.waitWith(
        new TransactionPart.Provisional(
            record, settings.captureContent() ? result : null, error, countsNow));
    list(call, record, error, false);
    return countsNow && count(call, error);
  }

  /** Lists a write with the frames that watch it, and as the explanation of its error. */
  private void list(Call write, WriteRecord record, @Nullable Throwable error, boolean isFinal) {
    Watchers watchers = write.watchers();
    if (watchers != null) {
      watchers.ended(record, isFinal);
    }
    if (error != null) {
      Effects nested = write.nestedWrites();
      List<WriteRecord> writes = nested == null ? new ArrayList<>(1) : nested.records();
      writes.add(record);
      explanations.attach(error, writes);
    }
  }

  /** Tells the cap, and returns whether it has counted a failure or a refusal. */
  private boolean count(Call call, @Nullable Throwable error) {
    Cap.Counting counting = Cap.counting(call.attempt(), call.outcome(), call.evidence(), error);
    FailureCounts counts = call.counts();
    if (counting == Cap.Counting.REFUSAL) {
      counts.refused(call.identity().usersOwn(), call.attemptForLinks());
      return true;
    }
    if (counting == Cap.Counting.FAILURE && call.isUnderCap()) {
      counts.failed(
          call.identity().usersOwn(),
          call.attemptForLinks(),
          call.admitted().budgetStart(),
          clock.now(),
          recent.keep(error),
          Errors.className(error));
      room.makeRoomFor(counts);
      return true;
    }
    if (counting == Cap.Counting.RESET && call.identificationIfKnown() != null) {
      counts.reset(call.identity().usersOwn());
    }
    return false;
  }

  private void close(Call call) {
    pending.remove(call);
    call.close();
  }

  private static boolean isWatched(Call write) {
    Watchers watchers = write.watchers();
    return watchers != null && !watchers.isEmpty();
  }

  private synchronized @Nullable HeldClaim firstUnrecorded() {
    while (unrecorded != null && unrecorded.call.heldClaim != unrecorded) {
      unrecorded = unrecorded.nextUnrecorded;
    }
    return unrecorded;
  }
}
