package dev.holdfire.agent.telemetry.bundled;

import java.time.Duration;
import java.time.Instant;

/** Dates spans on the exporting thread, so that a call need read only the monotonic clock. */
final class TimeOfDay {
  private static final long MILLI = Duration.ofMillis(1).toNanos();

  private long offset = wallClock() - System.nanoTime();

  /**
   * What to add to a {@link System#nanoTime}. It follows a clock that is set, but not the noise of
   * reading two clocks, which would put spans out of order.
   */
  long offset() {
    long before = System.nanoTime();
    long measured = wallClock() - before;
    if (System.nanoTime() - before < MILLI && Math.abs(measured - offset) > 2 * MILLI) {
      offset = measured;
    }
    return offset;
  }

  private static long wallClock() {
    Instant now = Instant.now();
    return Duration.ofSeconds(now.getEpochSecond(), now.getNano()).toNanos();
  }
}
