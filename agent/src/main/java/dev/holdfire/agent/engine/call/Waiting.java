package dev.holdfire.agent.engine.call;

import dev.holdfire.agent.engine.journal.Place;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Entry;
import java.time.Duration;
import java.util.List;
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
  static long limitFor(Call repeat, Entry running, List<Place> places) {
    if (!repeat.tool().enforced()) {
      return 0;
    }
    for (Call outer = repeat.outerCall(); outer != null; outer = outer.outerCall()) {
      if (outer.id().equals(running.id())) {
        return 0;
      }
    }
    Asking asking = repeat.asking();
    long asked = asking == null ? 0 : asking.patienceWith(running.id());
    return Math.max(
        repeat.tool().waitLimit(), Math.max(asked, patienceWithOtherWork(running, places)));
  }

  /**
   * Equal messages or items that are handled side by side take turns, since a refusal could lose
   * one of them. Another run of the same work gets no such wait.
   */
  private static long patienceWithOtherWork(Entry running, List<Place> places) {
    for (Place own : places) {
      if (own.run().patience() > 0) {
        boolean isSameWork =
            running.origin().slots().stream().anyMatch(slot -> slot.key().equals(own.slot().key()));
        return isSameWork ? 0 : own.run().patience();
      }
    }
    return 0;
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
