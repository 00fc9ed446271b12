package dev.holdfire.agent.telemetry.bundled;

import io.opentelemetry.sdk.autoconfigure.spi.ConfigProperties;
import java.time.Duration;

/**
 * The standard {@code otel.bsp.*} settings.
 *
 * @param maxQueued spans; by default only their bytes are limited
 */
record Batching(int size, Duration delay, int maxQueued) {
  /** At the usual 512, the requests would cost as much as the spans in them. */
  static final Batching DEFAULT = new Batching(2_048, Duration.ofMillis(500), Integer.MAX_VALUE);

  private static final Duration MIN_DELAY = Duration.ofMillis(1);

  static Batching from(ConfigProperties given) {
    int maxQueued = Math.max(1, given.getInt("otel.bsp.max.queue.size", DEFAULT.maxQueued));
    int size = Math.max(1, given.getInt("otel.bsp.max.export.batch.size", DEFAULT.size));
    Duration delay = given.getDuration("otel.bsp.schedule.delay", DEFAULT.delay);
    return new Batching(
        Math.min(size, maxQueued), delay.compareTo(MIN_DELAY) < 0 ? MIN_DELAY : delay, maxQueued);
  }
}
