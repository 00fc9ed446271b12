package dev.holdfire.agent.telemetry.bundled;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * Ended spans that wait for one exporting thread. Adding drops when it is full. The JDK's bounded
 * queues count items, and would not bound the bytes of captured content.
 */
final class SpanQueue {
  /** Proxies often refuse a body of more than a megabyte. */
  private static final long MAX_BATCH_BYTES = 1_000_000;

  private final long maxBytes;
  private final long batchBytes;
  private final Runnable onFullBatch;
  private final Queue<RecordedSpan> spans = new ArrayDeque<>();
  private long bytes;
  private long dropped;
  volatile Batching batching = Batching.DEFAULT;

  SpanQueue(long maxBytes, Runnable onFullBatch) {
    this.maxBytes = maxBytes;
    this.batchBytes = Math.min(MAX_BATCH_BYTES, maxBytes / 4);
    this.onFullBatch = onFullBatch;
  }

  synchronized void add(RecordedSpan span) {
    if (bytes + span.bytes > maxBytes || spans.size() >= batching.maxQueued()) {
      dropped++;
      return;
    }
    boolean wasFull = hasFullBatch();
    spans.add(span);
    bytes += span.bytes;
    if (!wasFull && hasFullBatch()) {
      onFullBatch.run();
    }
  }

  synchronized boolean hasFullBatch() {
    return spans.size() >= batching.size() || bytes >= batchBytes;
  }

  /** The oldest spans. It is empty only if the queue is. */
  synchronized List<RecordedSpan> takeBatch() {
    int count = Math.min(batching.size(), spans.size());
    List<RecordedSpan> batch = new ArrayList<>(count);
    for (long taken = 0; batch.size() < count && taken < batchBytes; ) {
      RecordedSpan span = spans.remove();
      batch.add(span);
      taken += span.bytes;
      bytes -= span.bytes;
    }
    return batch;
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
