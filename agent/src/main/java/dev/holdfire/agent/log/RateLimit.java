package dev.holdfire.agent.log;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/** Lets each topic have a fixed number of lines in each period. */
final class RateLimit {
  static final long DROP = -1;
  static final int LINES = 20;
  static final long PERIOD = Duration.ofSeconds(10).toNanos();
  private static final int MAX_TOPICS = 10_000;

  private final LongSupplier nanos;
  private final Map<String, Period> topics = new HashMap<>();

  RateLimit(LongSupplier nanos) {
    this.nanos = nanos;
  }

  /** Returns {@link #DROP}, or how many lines were dropped since the last one. */
  synchronized long admit(String topic) {
    long now = nanos.getAsLong();
    Period period = topics.get(topic);
    if (period != null && now - period.start < PERIOD) {
      return ++period.lines <= LINES ? 0 : DROP;
    }
    if (topics.size() >= MAX_TOPICS) {
      topics.clear();
    }
    topics.put(topic, new Period(now));
    return period == null ? 0 : Math.max(0, period.lines - LINES);
  }

  private static final class Period {
    final long start;
    long lines = 1;

    Period(long start) {
      this.start = start;
    }
  }
}
