package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.agent.ledger.SpanRef;
import org.jspecify.annotations.Nullable;

/** Where the engine reports. No method throws, and no answer changes a decision. */
public interface Telemetry {
  /** A span that is never ended is never reported. */
  Span start(Attempt attempt, @Nullable Object[] arguments, @Nullable Span parent);

  void stopped(Stop stop, String source, @Nullable Span parent);

  /** An attempt under way. */
  interface Span {
    /** Null when spans are not exported. */
    @Nullable SpanRef ref();

    /** The outcome is the invocation's, so that of a refused repeat is the earlier call's. */
    void end(Outcome outcome, @Nullable Object result, @Nullable Throwable error);
  }
}
