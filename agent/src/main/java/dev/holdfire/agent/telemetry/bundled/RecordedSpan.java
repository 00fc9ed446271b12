package dev.holdfire.agent.telemetry.bundled;

import dev.holdfire.agent.ledger.SpanRef;
import dev.holdfire.agent.telemetry.signal.SpanFields;
import dev.holdfire.agent.telemetry.signal.Tracing;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A span as plain data, with its own ids, so that it can be made before any SDK has started. */
final class RecordedSpan implements Tracing.OpenSpan {
  private static final int BARE_BYTES = 400;

  final @Nullable SpanRef parent;

  /** Its duration and an estimate of its size, once it has ended. */
  long nanos;

  long bytes;

  final long startNanos = System.nanoTime();
  private final SpanRef ref;
  private final SpanQueue queue;
  private SpanFields fields;

  RecordedSpan(SpanFields fields, @Nullable SpanRef parent, SpanQueue queue) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    // An id of zero is invalid.
    long id = random.nextLong() | 1;
    this.fields = fields;
    this.parent = parent;
    this.queue = queue;
    this.ref =
        parent == null
            ? new SpanRef(random.nextLong() | 1, random.nextLong(), id)
            : new SpanRef(parent.traceHigh(), parent.traceLow(), id);
  }

  @Override
  public SpanRef ref() {
    return ref;
  }

  @Override
  public SpanFields fields() {
    return fields;
  }

  @Override
  public void revise(SpanFields revised) {
    fields = revised;
  }

  @Override
  public void end() {
    nanos = System.nanoTime() - startNanos;
    bytes = BARE_BYTES + 2 * fields.chars();
    queue.add(this);
  }
}
