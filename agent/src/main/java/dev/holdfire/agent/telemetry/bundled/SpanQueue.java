package dev.holdfire.agent.telemetry.bundled;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Ended spans that wait for one exporting thread. Adding takes no lock, and drops when full. */
final class SpanQueue {
  private final long maxBytes;
  private final Runnable onFullBatch;
  private final Queue<RecordedSpan> spans = new ConcurrentLinkedQueue<>();
  private final AtomicInteger size = new AtomicInteger();
  private final AtomicLong bytes = new AtomicLong();
  private final LongAdder dropped = new LongAdder();
  volatile Batching batching = Batching.DEFAULT;

  SpanQueue(long maxBytes, Runnable onFullBatch) {
    this.maxBytes = maxBytes;
    this.onFullBatch = onFullBatch;
  }

  void add(RecordedSpan span) {
    // Threads that race here pass the limits by one span each.
    if (bytes.get() + span.bytes > maxBytes || size.get() >= batching.maxQueued()) {
      dropped.increment();
      return;
    }
    spans.add(span);
    bytes.addAndGet(span.bytes);
    if (size.incrementAndGet() == batching.size()) {
      onFullBatch.run();
    }
  }

  @Nullable RecordedSpan poll() {
    RecordedSpan span = spans.poll();
    if (span != null) {
      size.decrementAndGet();
      bytes.addAndGet(-span.bytes);
    }
    return span;
  }

  int size() {
    return size.get();
  }

  /** Since it was last asked. */
  long takeDropped() {
    return dropped.sumThenReset();
  }
}
