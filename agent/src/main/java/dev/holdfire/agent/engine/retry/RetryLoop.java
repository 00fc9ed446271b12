package dev.holdfire.agent.engine.retry;

import dev.holdfire.agent.engine.frame.FailureCount;
import dev.holdfire.agent.engine.frame.FailureCounts;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.heap.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a retry library, as its integration reports it: {@link #beginAttempt}, then
 * {@link #attemptEnded}, then {@link #mayRetry} if the library wants another; at last {@link #end}.
 * Between attempts the thread is outside the retry, so listeners and fallbacks stand on their own.
 */
public final class RetryLoop implements FailureCount.Retrier {
  private static final VarHandle ATTEMPT =
      Handles.of(MethodHandles.lookup(), "attempt", RetryAttempt.class);
  private static final VarHandle ENDED = Handles.of(MethodHandles.lookup(), "ended", boolean.class);

  final String source;

  private final RetryJudge judge;
  private final @Nullable Frame parent = Frames.capture();
  private final @Nullable FailureCounts outerCounts = FailureCounts.around(parent);

  /** What its attempts are runs of, with {@code after-write=replay}. */
  private @Nullable UUID request;

  /** It is made on demand, since most retries never see a tool or a failure. */
  private volatile @Nullable RetryMemory memory;

  private volatile @Nullable RetryAttempt attempt;
  private volatile boolean ended;
  private volatile boolean replaysWrites;
  private volatile boolean isJudgedLate;

  /** The earlier execution of a stateful retry, whose attempt is yet to be judged. */
  private @Nullable RetryLoop unjudged;

  /** The source is the name that its stops carry. */
  public RetryLoop(RetryJudge judge, String source) {
    this.judge = judge;
    this.source = source;
    this.request = judge.newRequest();
  }

  /** That of the innermost attempt around this thread. */
  public static @Nullable RetryLoop current() {
    RetryAttempt attempt = Frame.nearest(RetryAttempt.class, Frames.current());
    return attempt == null ? null : attempt.loop;
  }

  /** For a stateful retry, whose attempts are separate executions: they count as one retry. */
  public void continueFrom(RetryLoop earlier) {
    request = earlier.request;
    unjudged = earlier.isJudgedLate ? earlier : null;
    RetryMemory own =
        new RetryMemory(Objects.requireNonNullElse(outerCounts, earlier.memory().counts));
    if (earlier.memory().wouldHaveStopped()) {
      own.passedStop();
    }
    RetryAttemptHistory last = earlier.lastHistory();
    if (last != null) {
      own.carryOver(last);
    }
    memory = own;
  }

  /**
   * Its attempts are runs of one request, so a write that will be replayed does not stop it.
   *
   * @param rollsBackFirst for a stateful retry: whether the attempt's transaction ends before the
   *     next execution. Only that one can then tell what became of the attempt's writes.
   */
  public void replayWrites(boolean rollsBackFirst) {
    replaysWrites = true;
    isJudgedLate = rollsBackFirst;
  }

  boolean replaysWrites() {
    return replaysWrites || request != null;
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
    RetryAttemptHistory last = lastHistory();
    if (last != null) {
      last.dropError();
      memory().carryOver(last);
    }
    RetryAttempt next =
        new RetryAttempt(
            this, parent, request == null ? null : RequestRun.of(request, judge.window()));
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
        == Frame.nearest(RetryAttempt.class, Frames.current());
  }

  /** The library has stopped waiting for the attempt, which may begin no write from now on. */
  public void abandonAttempt() {
    RetryAttempt last = attempt;
    if (last != null) {
      judge.abandon(last);
    }
  }

  /** The attempt has failed with this error, or given a result (null). */
  public void attemptEnded(@Nullable Throwable error) {
    RetryAttempt last = attempt;
    if (last != null) {
      last.leave();
      judge.attemptEnded(last, error);
    }
  }

  /** Ask only when the library would retry, and again after its back-off. True before attempt 1. */
  public boolean mayRetry() {
    return mayRetryAfter(Duration.ZERO);
  }

  /** For a library that schedules the next attempt, and cannot be asked when it is due. */
  public boolean mayRetryAfter(Duration backOff) {
    RetryLoop earlier = unjudged;
    unjudged = null;
    return earlier != null ? earlier.judge(backOff) : isJudgedLate || judge(backOff);
  }

  private boolean judge(Duration backOff) {
    RetryAttempt last = attempt;
    RetryAttemptHistory history = last == null ? null : last.historyIfAny();
    return last == null || history == null || !history.isOver() || judge.mayRetry(last, backOff);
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

  @Override
  public boolean hasEnded() {
    return ended;
  }

  RetryMemory memory() {
    RetryMemory known = memory;
    return known != null ? known : beginMemory();
  }

  private @Nullable RetryAttemptHistory lastHistory() {
    RetryAttempt last = attempt;
    return last == null ? null : last.historyIfAny();
  }

  private synchronized RetryMemory beginMemory() {
    RetryMemory known = memory;
    if (known == null) {
      known = new RetryMemory(outerCounts != null ? outerCounts : new FailureCounts());
      memory = known;
    }
    return known;
  }
}
