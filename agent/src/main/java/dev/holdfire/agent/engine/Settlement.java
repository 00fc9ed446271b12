package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.Failures.Failure;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.log.Log;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Ends a call exactly once, and tells the ledger, the cap and the frames around it. */
final class Settlement {
  private final Engine engine;
  private @Nullable Call unrecorded;

  Settlement(Engine engine) {
    this.engine = engine;
  }

  /** Never throws: the caller gets the tool's own result whatever happens here. */
  void settle(Call call, @Nullable Object result, @Nullable Throwable error) {
    boolean isFirst = false;
    Enlistment enlisted = call.enlistment;
    try {
      call.catchUpNested();
      // A transaction ends wholly before or after one of its futures.
      synchronized (enlisted == null ? call : enlisted.transaction) {
        // A second thread that sees the same future complete waits here until all is recorded.
        synchronized (call) {
          isFirst = !call.isClosed();
          if (isFirst) {
            try {
              record(call, result, error);
            } finally {
              close(call);
            }
          }
        }
      }
    } catch (Throwable fault) {
      // No method is called until the call is listed, for the fault may be a lack of stack.
      synchronized (this) {
        if (call.claimed) {
          call.nextUnrecorded = unrecorded;
          unrecorded = call;
        }
      }
      reportUnrecorded(call, fault);
    }
    if (isFirst && (enlisted == null || !enlisted.isWaiting)) {
      call.endSpan(result, error);
    }
  }

  /**
   * Tells the cap and the frames the final outcome of a write that waited for its transaction.
   *
   * @param failure of the commit
   */
  void conclude(Enlistment write, @Nullable Throwable failure) {
    Call call = write.call;
    Throwable error = write.error != null ? write.error : failure;
    WriteRecord provisional = Objects.requireNonNull(write.record);
    boolean hasChanged = provisional.outcome() != call.outcome;
    judge(call, error);
    WriteRecord record = hasChanged ? describeAgain(provisional, call, error) : provisional;
    if (hasChanged && (write.error != null || !call.watchers.isEmpty())) {
      engine.explanations.revise(provisional, record);
    }
    foldUpward(call, call.outcome, true);
    call.watchers.forEach(effects -> effects.end(call, record));
    Digest counted = write.isCounted ? null : count(call, call.outcome, error);
    if (counted != null) {
      tellRetries(RetryAttempt.around(call), call, call.outcome, error, counted);
    }
    if (hasChanged && error != null && call.attempt().runs()) {
      tellRequests(call, null, error);
    }
    call.endSpan(write.result, error);
  }

  /** Tries again to tell the ledger the outcomes that it could not take at the time. */
  void retryUnrecorded() {
    for (Call call = firstUnrecorded(); call != null; call = firstUnrecorded()) {
      engine.journal.record(call, null, null, false);
    }
  }

  private synchronized @Nullable Call firstUnrecorded() {
    while (unrecorded != null && !unrecorded.claimed) {
      Call done = unrecorded;
      unrecorded = done.nextUnrecorded;
      done.nextUnrecorded = null;
    }
    return unrecorded;
  }

  private static void reportUnrecorded(Call call, Throwable fault) {
    Log.fault("The outcome of invocation " + call.id() + " is not recorded yet", fault);
  }

  /**
   * Undoes the entry of a proxy that has turned out to stand in front of an implementation.
   *
   * @return whether a twin of it was refused
   */
  boolean withdraw(Call call) {
    Enlistment enlisted = call.enlistment;
    if (enlisted != null && !call.isClosed()) {
      enlisted.transaction.drop(enlisted);
    }
    synchronized (call) {
      if (call.isClosed()) {
        return false;
      }
      Entry claim = call.claimed ? engine.ledger.get(call.identity().digest()) : null;
      engine.journal.release(call);
      foldUpward(call, Outcome.NOT_APPLIED, true);
      call.watchers.forEach(effects -> effects.forget(call));
      close(call);
      return claim != null && claim.twinRefused();
    }
  }

  private void close(Call call) {
    engine.futures.remove(call);
    call.markClosed();
    call.dropApplicationObjects();
  }

  private static Outcome outcomeOf(Call call, @Nullable Throwable error) {
    if (call.attempt().runs()) {
      return Rollbacks.atExit(
          call,
          Policy.classify(
              call.tool, call.reported(), error, call.changedSomething(), call.sawLoss()));
    }
    Entry earlier = sameInvocation(call);
    return earlier == null ? Outcome.NOT_APPLIED : earlier.outcome();
  }

  private static @Nullable Entry sameInvocation(Call call) {
    Entry earlier = call.earlier;
    return earlier != null && earlier.id().equals(call.id()) ? earlier : null;
  }

  private void record(Call call, @Nullable Object result, @Nullable Throwable error) {
    Outcome outcome = outcomeOf(call, error);
    call.outcome = outcome;
    judge(call, error);
    Enlistment enlisted = call.enlistment;
    Digest counted =
        enlisted != null && enlisted.transaction.holdsBack(enlisted)
            ? reportForNow(enlisted, result, error)
            : report(call, error);
    List<RetryAttempt> retries = RetryAttempt.around(call);
    if (!retries.isEmpty()) {
      tellRetries(retries, call, outcome, error, counted);
    }
    tellRequests(call, result, error);
    if (call.tool.kind() == Tool.Kind.UNCLASSIFIED
        && (!call.forbidsRepeat || call.defersToNestedWrite())) {
      engine.journal.release(call);
    } else if (call.claimed) {
      engine.journal.record(call, result, error, error == null);
    }
  }

  /** Returns the call that the cap counts this attempt under, if it does. */
  private @Nullable Digest report(Call call, @Nullable Throwable error) {
    Digest counted = count(call, call.outcome, error);
    if (call.tool.isWrite() && (error != null || !call.watchers.isEmpty())) {
      WriteRecord record = describe(call, call.outcome, error);
      foldUpward(call, call.outcome, true);
      call.watchers.forEach(effects -> effects.end(call, record));
      explain(call, error, record);
    }
    return counted;
  }

  /** The same, but doing nothing that {@link #conclude} could not take back. */
  private @Nullable Digest reportForNow(
      Enlistment write, @Nullable Object result, @Nullable Throwable error) {
    Call call = write.call;
    WriteRecord record = describe(call, call.outcome, error);
    write.record = record;
    write.error = error;
    write.result = engine.settings.captureContent() ? result : null;
    foldUpward(call, call.outcome, false);
    call.watchers.forEach(effects -> effects.endForNow(call, record));
    explain(call, error, record);
    // Resetting the count would have to wait, or commits that keep failing would never be capped.
    write.isCounted = !call.attempt().runs() || Policy.countsTowardCap(call.tool, call.outcome);
    return write.isCounted ? count(call, call.outcome, error) : null;
  }

  private static void judge(Call call, @Nullable Throwable error) {
    if (call.outerLayer != null) {
      call.outerLayer.innerLayerInDoubt = call.outcome.isInDoubt();
    }
    boolean isInDoubt = call.tool.isWrite() && call.outcome.isInDoubt();
    call.isLost = isInDoubt && call.lostItsAnswer(error);
    call.forbidsRepeat =
        switch (call.tool.kind()) {
          case MUTATING -> call.outcome != Outcome.NOT_APPLIED;
          case UNCLASSIFIED -> isInDoubt && (call.isCutOff(error) || !call.attempt().runs());
          case IDEMPOTENT, READ_ONLY -> false;
        };
  }

  private static void foldUpward(Call call, Outcome outcome, boolean isFinal) {
    if (call.outerWrite != null) {
      call.outerWrite.nested().absorb(call.nested(), outcome, isFinal);
    }
  }

  /** Returns the call that the cap counts this attempt under, if it does. */
  private @Nullable Digest count(Call call, Outcome outcome, @Nullable Throwable error) {
    if (!call.attempt().runs()) {
      if (call.attempt().decision() != Decision.REFUSE_AT_CAP) {
        return null;
      }
      call.tallies.refused(call.identity().digest(), call.attemptForLinks());
      return call.identity().digest();
    }
    // A write that was rolled back for some other step's failure has not failed itself.
    boolean hasFailed = error != null || call.reported() != null || call.sawLoss();
    if (hasFailed && Policy.countsTowardCap(call.tool, outcome) && call.isCounted()) {
      Digest digest = call.identity().digest();
      call.tallies.failed(
          digest,
          call.attemptForLinks(),
          call.budgetStart,
          engine.clock.now(),
          engine.recent.keep(error),
          Errors.className(error));
      return digest;
    }
    // A write in doubt may yet be found not applied, and then its count goes on.
    if (call.isIdentified() && !(outcome.isInDoubt() && call.tool.hasProbe())) {
      call.tallies.reset(call.identity().digest());
    }
    return null;
  }

  /** A replay or a refusal is explained by the write that it met. */
  private static WriteRecord describe(Call call, Outcome outcome, @Nullable Throwable error) {
    Entry earlier = call.attempt().runs() ? null : sameInvocation(call);
    Ending ending = earlier == null ? null : earlier.ending();
    if (ending == null) {
      return call.describe(outcome, earlier == null ? error : null);
    }
    return new WriteRecord(
        call.tool.name(),
        call.id(),
        ending.arguments().open() != null ? ending.arguments() : call.heldArguments(),
        outcome,
        ending.items(),
        ending.errorClass());
  }

  private static WriteRecord describeAgain(
      WriteRecord earlier, Call call, @Nullable Throwable error) {
    return new WriteRecord(
        earlier.tool(),
        earlier.id(),
        earlier.arguments(),
        call.outcome,
        call.items(),
        earlier.errorClass() != null ? earlier.errorClass() : Errors.className(error));
  }

  private static void tellRequests(Call call, @Nullable Object result, @Nullable Throwable error) {
    List<ToolRequest> requests = ToolRequest.around(call);
    for (int i = 0; i < requests.size(); i++) {
      requests.get(i).callEnded(call, i == 0, result, error);
    }
  }

  private void explain(Call call, @Nullable Throwable error, WriteRecord own) {
    if (error != null) {
      List<WriteRecord> writes = call.nested().records();
      writes.add(own);
      engine.explanations.attach(error, writes);
    }
  }

  private static void tellRetries(
      List<RetryAttempt> retries,
      Call call,
      Outcome outcome,
      @Nullable Throwable error,
      @Nullable Digest counted) {
    Attempt attempt = call.attemptForLinks();
    Decision decision = attempt.decision();
    boolean hopeless =
        Errors.isVersionConflict(error)
            || decision == Decision.REFUSE_KEY_REUSE
            || call.halt != null
            || call.endsTurn
            || decision == Decision.REFUSE_ABANDONED
            || decision == Decision.REFUSE_APPLIED;
    boolean changedNothing = !attempt.runs() && outcome == Outcome.NOT_APPLIED;
    Failure failure =
        hopeless || changedNothing || counted != null
            ? new Failure(attempt, counted, new WeakReference<>(error), hopeless)
            : null;
    boolean needsItsIdAgain =
        call.tool.kind() == Tool.Kind.IDEMPOTENT
            && outcome == Outcome.APPLIED
            && decision.isRun()
            && !call.hasKey();
    for (RetryAttempt retry : retries) {
      AttemptHistory history = retry.history();
      history.failures.callEnded(call.tool, failure);
      if (!attempt.runs() && error != null) {
        history.hasRefused = true;
      }
      if (needsItsIdAgain) {
        history.succeeded(call.identity().digest(), attempt);
      }
    }
  }
}
