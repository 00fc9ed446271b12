package dev.holdfire.agent.integration.retry.micronaut;

import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.retry.RetryAttempt;
import dev.holdfire.agent.engine.retry.RetryLoop;
import dev.holdfire.agent.integration.Installed;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One retried call, or one subscription to a retried publisher. Public, because the advice that
 * shares it is in another class loader.
 */
public final class Execution {
  /** Micronaut's retry state knows no call, and that of a circuit breaker serves them all. */
  private static final ThreadLocal<@Nullable Execution> CURRENT = new ThreadLocal<>();

  public final RetryLoop loop = Installed.engine().retry("micronaut");
  private volatile @Nullable RetryAttempt attempt;
  private volatile boolean isStopped;
  private volatile boolean isBackingOff;
  private volatile boolean goesOnInStage;

  /** The one for which the library is at work on this thread. */
  public static @Nullable Execution current() {
    return CURRENT.get();
  }

  /** Returns the one that was current. */
  public static @Nullable Execution makeCurrent(@Nullable Execution execution) {
    Execution earlier = CURRENT.get();
    CURRENT.set(execution);
    return earlier;
  }

  /** Begins an attempt on this thread. */
  public void beginAttempt() {
    attempt = loop.beginAttempt();
  }

  /** Begins an attempt on no thread. */
  public RetryAttempt nextAttempt() {
    RetryAttempt next = loop.nextAttempt();
    attempt = next;
    return next;
  }

  /** Ends an attempt on whichever thread it did, and lets the library decide what follows. */
  public void attemptEnded(@Nullable Throwable error, Runnable library) {
    isBackingOff = false;
    loop.attemptEnded(error);
    Execution outer = makeCurrent(this);
    try {
      Frames.run(loop.surroundings(), library);
    } finally {
      makeCurrent(outer);
    }
  }

  public boolean mayRetryAfter(Duration backOff) {
    isBackingOff = loop.mayRetryAfter(backOff);
    isStopped = !isBackingOff;
    return isBackingOff;
  }

  /** Ends the attempt, and says whether a call in it was refused and its retry is stopped. */
  public boolean isStoppedByRefusal(@Nullable Throwable error) {
    RetryAttempt last = attempt;
    if (last == null || !last.hasRefused()) {
      return false;
    }
    loop.attemptEnded(error);
    return !mayRetryAfter(Duration.ZERO);
  }

  public boolean isStopped() {
    return isStopped;
  }

  public boolean isBackingOff() {
    return isBackingOff;
  }

  public void goOnInStage() {
    goesOnInStage = true;
  }

  /** The library's method returns or throws. */
  public void returned(@Nullable Throwable error) {
    if (!goesOnInStage) {
      loop.attemptEnded(error);
      loop.end();
    }
  }
}
