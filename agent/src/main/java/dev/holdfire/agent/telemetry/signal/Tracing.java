package dev.holdfire.agent.telemetry.signal;

import dev.holdfire.agent.engine.model.Telemetry;
import dev.holdfire.agent.ledger.SpanRef;
import org.jspecify.annotations.Nullable;

/** A place where spans are made. */
public interface Tracing {
  /**
   * Starts a child of the current span.
   *
   * @param outer the span of the call around it, which is the parent if no span is current
   */
  OpenSpan start(SpanFields fields, @Nullable OpenSpan outer);

  /**
   * Starts a child of a span in another process. An application's own tracing finds that itself.
   */
  default OpenSpan startUnder(SpanFields fields, SpanRef remote) {
    return start(fields, null);
  }

  /** Whether this thread is inside one of its traces. */
  default boolean hasCurrentSpan() {
    return false;
  }

  /** A span that has not ended. */
  interface OpenSpan {
    @Nullable SpanRef ref();

    /** As {@link Telemetry.Span#traceId}. */
    default @Nullable String traceId() {
      return null;
    }

    /** Those that it was started or last revised with. */
    SpanFields fields();

    void revise(SpanFields fields);

    default Telemetry.@Nullable Scope makeCurrent() {
      return null;
    }

    /** Takes what has been added to its fields meanwhile. */
    void end();

    /** As {@link Telemetry.Span#stepOut}. */
    default Telemetry.@Nullable Scope stepOut() {
      return null;
    }
  }
}
