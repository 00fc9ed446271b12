package dev.holdfire.agent.engine;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.AttemptHistory.Success;
import dev.holdfire.agent.heap.Handles;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.log.Log;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a retry library, as its integration reports it: {@link #beginAttempt}, then
 * {@link #attemptEnded}, then {@link #mayRetry} if the library wants another; at last {@link #end}.
 * Between attempts the thread is outside the retry, so listeners and fallbacks stand on their own.
 */
public final class RetryLoop {
  private static final VarHandle ATTEMPT =
      Handles.of(MethodHandles.lookup(), "attempt", RetryAttempt.class);
  private static final VarHandle ENDED = Handles.of(MethodHandles.lookup(), "ended", boolean.class);

  private final Engine engine;
  final String source;
  private final @Nullable Frame parent = Frames.capture();
  private final @Nullable Tallies outerTallies = Tallies.around(parent);
  private volatile @Nullable Tallies ownTallies;
  private final @Nullable UUID request;
  private @Nullable Map<UUID, Success> toContinue;
  private volatile @Nullable RetryAttempt attempt;
  private volatile boolean ended;

  /** The latest stop that observe mode only reported: the attempts after it would not have run. */
  volatile @Nullable Stop unheeded;

  RetryLoop(Engine engine, String source) {
    this.engine = engine;
    this.source = source;
    boolean replays = engine.settings.afterWrite() == Settings.AfterWrite.REPLAY;
    this.request = replays ? InvocationIds.next(engine.clock.now()) : null;
  }

  /** That of the innermost attempt around this thread. */
  public static @Nullable RetryLoop current() {
    RetryAttempt attempt = Frame.nearest(RetryAttempt.class, Frames.capture());
    return attempt == null ? null : attempt.loop;
  }

  /** For a stateful retry, whose attempts are separate executions: they share one cap. */
  public void continueFrom(RetryLoop earlier) {
    if (outerTallies == null) {
      ownTallies = earlier.tallies();
    }
    unheeded = earlier.unheeded;
    AttemptHistory last = earlier.lastHistory();
    if (last != null) {
      carryOver(last);
    }
  }

  /** The application's code runs next, on this thread. */
  public RetryAttempt beginAttempt() {
    leaveThread();
    RetryAttempt next = nextAttempt();
    next.enter();
    return next;
  }

  /**
   * Begins an attempt on no thread, for {@link Frames#resume}. A library needs this if the next
   * attempt can begin elsewhere before the code that began this one has returned.
   */
  public RetryAttempt nextAttempt() {
    AttemptHistory last = lastHistory();
    if (last != null) {
      last.failure = null;
      carryOver(last);
    }
    RetryAttempt next =
        new RetryAttempt(this, parent, request == null ? null : new Run(request, window()));
    ATTEMPT.setRelease(this, next);
    return next;
  }

  /** The attempt goes on elsewhere, or has returned, and the library's code runs next here. */
  public void leaveThread() {
    RetryAttempt last = attempt;
    if (last != null) {
      last.leave();
    }
  }

  /** What surrounds the retry. Its listeners and fallbacks belong there, on whichever thread. */
  public @Nullable Frame surroundings() {
    return parent;
  }

  /** Whether the innermost attempt around it, if any, is the innermost around this thread too. */
  public boolean isBesideThisThread() {
    return Frame.nearest(RetryAttempt.class, parent)
        == Frame.nearest(RetryAttempt.class, Frames.capture());
  }

  /** The library has stopped waiting for the attempt, which may begin no write from now on. */
  public void abandonAttempt() {
    RetryAttempt last = attempt;
    if (last != null) {
      last.abandon(engine.clock.now(), window());
    }
  }

  /** The attempt has failed with this error, or given a result (null). */
  public void attemptEnded(@Nullable Throwable error) {
    RetryAttempt last = attempt;
    if (last == null) {
      return;
    }
    last.leave();
    AttemptHistory history = last.history();
    Throwable failure = Errors.unwrap(error);
    history.failure = failure;
    history.isOver = true;
    try {
      history.awaited.forEach(Call::catchUp);
      if (error != null) {
        if (Errors.gaveUpWaiting(error)) {
          last.abandon(engine.clock.now(), window());
        }
        engine.explanations.attach(failure, history.effects.records());
      }
    } catch (RuntimeException fault) {
      Log.fault("The end of a retry's attempt could not be noted", fault);
    }
  }

  /** Ask only when the library would retry, and again after its back-off. True before attempt 1. */
  public boolean mayRetry() {
    return mayRetryAfter(Duration.ZERO);
  }

  /** For a library that schedules the next attempt, and cannot be asked when it is due. */
  public boolean mayRetryAfter(Duration backOff) {
    RetryAttempt last = attempt;
    AttemptHistory history = last == null ? null : last.historyIfAny();
    if (last == null || history == null || !history.isOver) {
      return true;
    }
    long now = engine.clock.now();
    List<Throwable> chain = Errors.chain(history.failure);
    Stop stop = Stops.forCalls(last, chain, now, Clock.after(now, NANOSECONDS.convert(backOff)));
    // No write can begin between this look at the writes and the abandoning of the attempt.
    synchronized (history.effects) {
      Attempt write = history.effects.unsafeToRepeat(request != null);
      if (write != null && (stop == null || write.tool().enforced())) {
        stop = new Stop(write, Stop.Reason.WRITE_BEGAN);
      }
      if (stop == null) {
        last.abandon(now, window());
        return true;
      }
    }
    if (!history.stopReported) {
      history.stopReported = true;
      Call outer = Frame.nearest(Call.class, parent);
      engine.telemetry.stopped(stop, source, outer == null ? null : outer.span());
    }
    if (!stop.enforced()) {
      unheeded = stop;
    }
    return !stop.enforced();
  }

  /** The library makes no more attempts. */
  public void end() {
    ENDED.setRelease(this, true);
    RetryAttempt last = attempt;
    if (last != null) {
      last.leave();
      last.closeUnlessAbandoned();
    }
  }

  boolean hasEnded() {
    return ended;
  }

  Tallies tallies() {
    Tallies known = outerTallies != null ? outerTallies : ownTallies;
    return known != null ? known : beginTallies();
  }

  /** Takes the idempotent success of an earlier attempt that this call repeats. */
  synchronized @Nullable Attempt takeEarlierSuccess(Digest call) {
    if (toContinue == null) {
      return null;
    }
    for (Iterator<Success> all = toContinue.values().iterator(); all.hasNext(); ) {
      Success success = all.next();
      if (success.call().equals(call)) {
        all.remove();
        return success.attempt();
      }
    }
    return null;
  }

  private @Nullable AttemptHistory lastHistory() {
    RetryAttempt last = attempt;
    return last == null ? null : last.historyIfAny();
  }

  private synchronized Tallies beginTallies() {
    Tallies known = ownTallies;
    if (known == null) {
      known = new Tallies();
      ownTallies = known;
    }
    return known;
  }

  private synchronized void carryOver(AttemptHistory last) {
    if (toContinue == null) {
      toContinue = new Newest<>();
    }
    toContinue.putAll(last.idempotentSuccesses());
  }

  private long window() {
    return engine.settings.settledWindow().toNanos();
  }
}
