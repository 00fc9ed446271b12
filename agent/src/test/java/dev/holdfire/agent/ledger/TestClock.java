package dev.holdfire.agent.ledger;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;

/** Moves only when told to, but for a nanosecond with each reading. */
public final class TestClock implements Clock {
  private final AtomicLong now =
      new AtomicLong(
          Duration.between(Instant.EPOCH, Instant.parse("2030-01-01T00:00:00Z")).toNanos());

  @Override
  public long now() {
    return now.getAndIncrement();
  }

  public void advance(Duration duration) {
    now.addAndGet(duration.toNanos());
  }
}
