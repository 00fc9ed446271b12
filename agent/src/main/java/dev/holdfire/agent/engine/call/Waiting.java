package dev.holdfire.agent.engine.call;

import dev.holdfire.agent.ledger.Clock;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets one repeat wait for the call that is running. It polls, since that may be in another
 * process.
 */
final class Waiting {
  private static final long FIRST_PAUSE = Duration.ofMillis(1).toNanos();
  private static final long LONGEST_PAUSE = Duration.ofMillis(100).toNanos();

  private final Call repeat;
  private final Clock clock;
  private final boolean mayBlock = !EventLoops.isRunningOne();
  private long pause = FIRST_PAUSE;

  Waiting(Call repeat, Clock clock) {
    this.repeat = repeat;
    this.clock = clock;
  }

  /** For how many nanoseconds from its start the repeat may wait for this invocation. */
  static long limitFor(Call repeat, UUID running) {
    if (!repeat.tool().enforced()) {
      return 0;
    }
    for (Call outer = repeat.outerCall(); outer != null; outer = outer.outerCall()) {
      if (outer.id().equals(running)) {
        return 0;
      }
    }
    Asking asking = repeat.asking();
    return Math.max(repeat.tool().waitLimit(), asking == null ? 0 : asking.patienceWith(running));
  }

  /** Pauses once. False if the time is up, or this thread must go on. */
  boolean pause(long limit) {
    long left = limit - (clock.now() - repeat.enteredAt());
    if (left <= 0 || !mayBlock || Thread.currentThread().isInterrupted()) {
      return false;
    }
    LockSupport.parkNanos(this, Math.min(pause, left));
    pause = Math.min(2 * pause, LONGEST_PAUSE);
    return true;
  }
}
