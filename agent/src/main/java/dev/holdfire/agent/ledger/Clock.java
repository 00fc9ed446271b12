package dev.holdfire.agent.ledger;

import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** Nanoseconds since the epoch. Windows and budgets are nanoseconds too. */
@FunctionalInterface
public interface Clock {
  /** A time that never comes, or a window that never ends. */
  long NEVER = Long.MAX_VALUE;

  long now();

  /** Reads the wall clock once, so that setting it later neither ends nor extends a hold. */
  static Clock monotonic() {
    long offset = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis()) - System.nanoTime();
    return () -> offset + System.nanoTime();
  }

  /** Adds without overflow. */
  static long after(long time, long duration) {
    return duration > NEVER - time ? NEVER : time + duration;
  }

  static Instant toInstant(long time) {
    return Instant.ofEpochSecond(0, time);
  }
}
