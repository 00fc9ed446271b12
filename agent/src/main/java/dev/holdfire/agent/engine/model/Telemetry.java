package dev.holdfire.agent.engine.model;

import dev.holdfire.agent.ledger.SpanRef;
import org.jspecify.annotations.Nullable;

/** Where the engine reports. No method throws, and no answer changes a decision. */
public interface Telemetry {
  /**
   * A span that is never ended is never reported.
   *
   * @param parent of the call around this one
   * @param code the tool's class loader, which tells applications in one JVM apart
   */
  Span start(
      Attempt attempt,
      @Nullable Object[] arguments,
      @Nullable Span parent,
      @Nullable ClassLoader code);

  void stopped(Stop stop, String source, @Nullable Span parent);

  /** A client in this attempt has sent a write again whose first sending is in doubt. */
  default void duplicateSent(Attempt attempt, String source) {}

  /** What only some reports need to know of a call, and so is asked for. */
  interface Subject {
    String scope();

    Evidence evidence();
  }

  /** An attempt under way. */
  interface Span {
    /** Null when spans are not exported. */
    default @Nullable SpanRef ref() {
      return null;
    }

    /** The trace that the application is in, also if it is not sampled. */
    default @Nullable String traceId() {
      return null;
    }

    /** The decision did not stand. The span is kept, for other spans may be its children. */
    default void revise(Attempt attempt, @Nullable Object[] arguments) {}

    /** Makes it this thread's current span. Null if there is nothing to undo. */
    default @Nullable Scope makeCurrent() {
      return null;
    }

    /**
     * If it is this thread's current span, makes its parent so. Null if there is nothing to undo.
     */
    default @Nullable Scope stepOut() {
      return null;
    }

    /**
     * Ends it, on any thread.
     *
     * @param duplicatedBy in observe mode, what made this attempt repeat a write
     * @param conclusion the invocation's, so that of a refused repeat is the earlier call's
     */
    void end(
        Subject call,
        Attempt attempt,
        @Nullable String duplicatedBy,
        Conclusion conclusion,
        @Nullable Object result,
        @Nullable Throwable error);
  }

  /** A span of another process, which can only be a parent. */
  record RemoteSpan(SpanRef ref) implements Span {
    @Override
    public void end(
        Subject call,
        Attempt attempt,
        @Nullable String duplicatedBy,
        Conclusion conclusion,
        @Nullable Object result,
        @Nullable Throwable error) {}
  }

  /** The time for which a span is current on one thread. Closing it again does nothing. */
  interface Scope extends AutoCloseable {
    /** To be called on that thread. */
    @Override
    void close();

    /** Closes it early, unless it belongs to another thread or another scope is open inside it. */
    void closeIfInnermost();
  }
}
