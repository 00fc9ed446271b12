package dev.holdfire.agent.telemetry.bundled;

import java.time.Duration;

/**
 * How long the last export may hold up the JVM's exit. On a machine so slow that the SDK needs most
 * of that time to start, the collector still gets a share.
 */
final class ExitPatience {
  /** Of the 2 s promised, the JVM may spend 0.3 s waiting for a thread that reads a socket. */
  private static final long LIMIT = Duration.ofMillis(1_600).toNanos();

  private static final long OWN_WORK_LIMIT = Duration.ofSeconds(20).toNanos();

  private final long coldStart;
  private long ownWork;
  private long waited;

  /**
   * @param coldStart how long the SDK took to start, if its first export is not over. That export
   *     loads the exporter's classes, at the same pace
   */
  ExitPatience(long coldStart) {
    this.coldStart = coldStart;
  }

  /** Counts the time that has just passed, and returns whether to go on waiting. */
  boolean lasts(long nanos, boolean wasWaitingForCollector) {
    if (wasWaitingForCollector) {
      waited += nanos;
    } else {
      ownWork += nanos;
    }
    return ownWork + waited < LIMIT
        || (waited < Math.max(ownWork, coldStart) / 2 && ownWork + waited < OWN_WORK_LIMIT);
  }
}
