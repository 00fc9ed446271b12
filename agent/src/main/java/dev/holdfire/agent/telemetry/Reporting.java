package dev.holdfire.agent.telemetry;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.Attempt;
import dev.holdfire.agent.engine.Stop;
import dev.holdfire.agent.engine.Telemetry;
import dev.holdfire.agent.identity.Preview;
import dev.holdfire.agent.ledger.SpanRef;
import dev.holdfire.agent.log.Log;
import org.jspecify.annotations.Nullable;

/** Turns attempts and stops into log lines and spans, and keeps its own faults from the call. */
public final class Reporting implements Telemetry {
  private final SpanSink sink;
  private final boolean captureContent;

  Reporting(SpanSink sink, boolean captureContent) {
    this.sink = sink;
    this.captureContent = captureContent;
  }

  /** Exports through the bundled SDK, if the OpenTelemetry settings ask for it. */
  public static Telemetry standard(boolean captureContent) {
    return new Reporting(new SpanExport(), captureContent);
  }

  @Override
  public Span start(
      Attempt attempt,
      @Nullable Object[] arguments,
      @Nullable Span parent,
      @Nullable ClassLoader code) {
    RecordedSpan span = null;
    try {
      if (sink.isOn()) {
        span = Spans.attempt(attempt, parent == null ? null : parent.ref());
        if (captureContent) {
          span.set("gen_ai.tool.call.arguments", Preview.of(arguments));
        }
      }
    } catch (Throwable fault) {
      report(fault);
    }
    return new Started(span);
  }

  @Override
  public void stopped(Stop stop, String source, @Nullable Span parent) {
    try {
      if (sink.isOn()) {
        sink.accept(Spans.stop(stop, source, parent == null ? null : parent.ref()));
      }
      AttemptLog.stopped(stop, source);
    } catch (Throwable fault) {
      report(fault);
    }
  }

  private static void report(Throwable fault) {
    Log.fault("An attempt could not be reported in full", fault);
  }

  private final class Started implements Span {
    private @Nullable RecordedSpan span;

    Started(@Nullable RecordedSpan span) {
      this.span = span;
    }

    @Override
    public void revise(Attempt attempt, @Nullable Object[] arguments) {
      if (span != null) {
        span = Spans.attempt(attempt, span.parent);
        span.set("gen_ai.tool.call.arguments", captureContent ? Preview.of(arguments) : null);
      }
    }

    @Override
    public @Nullable SpanRef ref() {
      return span == null ? null : span.ref;
    }

    @Override
    public void end(
        Attempt attempt,
        @Nullable String duplicatedBy,
        Outcome outcome,
        @Nullable Object result,
        @Nullable Throwable error) {
      try {
        if (span != null) {
          Spans.end(span, attempt, outcome, error);
          capture(span, result);
          sink.accept(span);
        }
        AttemptLog.ended(attempt, outcome, error);
      } catch (Throwable fault) {
        report(fault);
      }
    }

    private void capture(RecordedSpan ended, @Nullable Object result) {
      try {
        if (captureContent && result != null) {
          ended.set("gen_ai.tool.call.result", Preview.of(result));
        }
      } catch (RuntimeException changedMeanwhile) {
        report(changedMeanwhile);
      }
    }
  }
}
