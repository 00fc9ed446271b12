package dev.holdfire.agent.telemetry;

import dev.holdfire.agent.ledger.SpanRef;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A span as plain data, with its own ids, so that it can be made before any SDK has started. */
final class RecordedSpan {
  private static final int BARE_BYTES = 900;

  final String name;
  final SpanRef ref;
  final @Nullable SpanRef parent;
  final @Nullable SpanRef link;
  final Instant start = Instant.now();

  /** Strings and longs. */
  final Map<String, Object> attributes = new LinkedHashMap<>();

  private final long startNanos = System.nanoTime();
  Instant end = start;
  boolean failed;

  RecordedSpan(String name, @Nullable SpanRef parent, @Nullable SpanRef link) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    // An id of zero is invalid.
    long id = random.nextLong() | 1;
    this.name = name;
    this.parent = parent;
    this.link = link;
    this.ref =
        parent == null
            ? new SpanRef(random.nextLong() | 1, random.nextLong(), id)
            : new SpanRef(parent.traceHigh(), parent.traceLow(), id);
  }

  void set(String key, @Nullable Object value) {
    if (value != null) {
      attributes.put(key, value);
    }
  }

  void finish() {
    end = start.plusNanos(System.nanoTime() - startNanos);
  }

  /** An estimate. */
  long bytes() {
    long bytes = BARE_BYTES;
    for (Object value : attributes.values()) {
      bytes += value instanceof String text ? text.length() : 0;
    }
    return bytes;
  }
}
