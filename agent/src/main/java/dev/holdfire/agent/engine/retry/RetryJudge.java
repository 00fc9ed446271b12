package dev.holdfire.agent.engine.retry;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.evidence.Steps;
import dev.holdfire.agent.engine.frame.FailureCounts;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.Explanations;
import dev.holdfire.agent.engine.model.InvocationIds;
import dev.holdfire.agent.engine.model.Stop;
import dev.holdfire.agent.engine.model.Telemetry;
import dev.holdfire.agent.engine.policy.Cap;
import dev.holdfire.agent.engine.policy.Retries;
import dev.holdfire.agent.engine.send.Send;
import dev.holdfire.agent.engine.send.SendFrames;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.log.Log;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the facts of a retry's failed attempt, asks {@link Retries}, and carries the answer out.
 */
public final class RetryJudge {
  private final Settings settings;
  private final Clock clock;
  private final Telemetry telemetry;
  private final Explanations explanations;

  public RetryJudge(
      Settings settings, Clock clock, Telemetry telemetry, Explanations explanations) {
    this.settings = settings;
    this.clock = clock;
    this.telemetry = telemetry;
    this.explanations = explanations;
  }

  /** Names a new retry as a request, if its attempts are to replay each other's writes. */
  @Nullable UUID newRequest() {
    return settings.afterWrite() == Settings.AfterWrite.REPLAY
        ? InvocationIds.next(clock.now())
        : null;
  }

  long window() {
    return settings.settledWindow().toNanos();
  }

  void abandon(RetryAttempt attempt) {
    attempt.abandon(Clock.after(clock.now(), window()));
  }

  void attemptEnded(RetryAttempt attempt, @Nullable Throwable error) {
    RetryAttemptHistory history = attempt.history();
    Throwable failure = Errors.unwrap(error);
    history.ended(failure);
    try {
      history.awaited.forEach(Call::catchUp);
      if (error != null) {
        if (Errors.gaveUpWaiting(error)) {
          abandon(attempt);
        }
        explanations.attach(failure, history.effects.records());
      }
    } catch (RuntimeException fault) {
      Log.fault("The end of a retry's attempt could not be noted", fault);
    }
  }

  boolean mayRetry(RetryAttempt attempt, Duration backOff) {
    RetryAttemptHistory history = attempt.history();
    List<Throwable> chain = history.errorChain();
    List<Retries.FailedCall> failures = failedCalls(attempt, chain, backOff);
    Retries.InsideWrite inside = insideWrite(attempt, chain);
    Stop stop;
    // No write can begin between this look at the writes and the abandoning of the attempt.
    synchronized (history.effects) {
      stop =
          Retries.mayRetry(
              new Retries.Facts(
                  history.effects.unsafeToRepeat(attempt.loop.replaysWrites()), failures, inside));
      if (stop == null) {
        abandon(attempt);
        return true;
      }
    }
    Call outer = Call.nearestTo(attempt.loop.surroundings());
    if (history.isFirstStop()) {
      telemetry.stopped(stop, attempt.loop.source, outer == null ? null : outer.span());
    }
    if (!stop.enforced()) {
      attempt.loop.memory().passedStop();
      if (outer != null && stop.reason() == Stop.Reason.INSIDE_WRITE) {
        outer.observations().stopIgnored();
      }
    }
    return !stop.enforced();
  }

  /** It also keeps the counts of these calls alive through the back-off. */
  private List<Retries.FailedCall> failedCalls(
      RetryAttempt attempt, List<Throwable> chain, Duration backOff) {
    long now = clock.now();
    long due = Clock.after(now, TimeUnit.NANOSECONDS.convert(backOff));
    FailureCounts counts = attempt.loop.memory().counts;
    List<Retries.FailedCall> failed = new ArrayList<>(0);
    for (HarmlessFailures.Failure failure : attempt.history().failures.behind(chain)) {
      Digest call = failure.countedAs();
      boolean isAtCap = call != null && Cap.isReached(counts.find(call, now), due);
      if (call != null && !isAtCap && !failure.wouldFailAgain()) {
        counts.retrying(call, attempt.loop);
      }
      failed.add(new Retries.FailedCall(failure.attempt(), failure.wouldFailAgain(), isAtCap));
    }
    return failed;
  }

  /**
   * Null if the retry is in no write, or only in a client's layers for a request safe to repeat.
   */
  private static Retries.@Nullable InsideWrite insideWrite(
      RetryAttempt attempt, List<Throwable> chain) {
    Call write = Call.nearestTo(attempt);
    if (write == null || !write.tool().isUnsafeToRepeat()) {
      return null;
    }
    Send layered = SendFrames.around(attempt);
    if (layered != null && layered.mayArriveTwice()) {
      return null;
    }
    RetryAttemptHistory history = attempt.history();
    return new Retries.InsideWrite(
        write.attemptForLinks(),
        chain.isEmpty() ? null : chain.get(0),
        history.failures.accountFor(chain),
        history.effects.wereRolledBack(),
        history.sends.facts(chain),
        history.rows.facts(),
        otherTrace(write, attempt));
  }

  private static Retries.OtherTrace otherTrace(Call write, RetryAttempt attempt) {
    if (attempt.hasTrace()) {
      return Retries.OtherTrace.IN_ATTEMPT;
    }
    return write.observations().steps().hasTrace() || Steps.areSomeUnseen()
        ? Retries.OtherTrace.IN_CALL
        : Retries.OtherTrace.NONE;
  }
}
