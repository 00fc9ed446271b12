package dev.holdfire.agent.telemetry.bundled;

import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Ended spans that wait for one exporting thread. Adding drops when it is full. The JDK's bounded
 * queues count items, and would not bound the bytes of captured content.
 */
final class SpanQueue {
  private final long maxBytes;
  private final Runnable onFullBatch;
  private final Queue<RecordedSpan> spans = new ArrayDeque<>();
  private long bytes;
  private long dropped;
  volatile Batching batching = Batching.DEFAULT;

  SpanQueue(long maxBytes, Runnable onFullBatch) {
    this.maxBytes = maxBytes;
    this.onFullBatch = onFullBatch;
  }

  synchronized void add(RecordedSpan span) {
    if (bytes + span.bytes > maxBytes || spans.size() >= batching.maxQueued()) {
      dropped++;
      return;
    }
    spans.add(span);
    bytes += span.bytes;
    if (spans.size() == batching.size()) {
      onFullBatch.run();
    }
  }

  synchronized @Nullable RecordedSpan poll() {
    RecordedSpan span = spans.poll();
    if (span != null) {
      bytes -= span.bytes;
    }
    return span;
  }

  synchronized int size() {
    return spans.size();
  }

  /** Since it was last asked. */
  synchronized long takeDropped() {
    long count = dropped;
    dropped = 0;
    return count;
  }
}
