package dev.holdfire.agent.telemetry;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Conclusion;
import dev.holdfire.agent.engine.model.Stop;
import dev.holdfire.agent.engine.model.Telemetry;
import dev.holdfire.agent.heap.AgentThreads;
import dev.holdfire.agent.heap.AtExit;
import dev.holdfire.agent.identity.Preview;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.SpanRef;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.telemetry.bundled.BundledExport;
import dev.holdfire.agent.telemetry.joined.Sightings;
import dev.holdfire.agent.telemetry.signal.Attribute;
import dev.holdfire.agent.telemetry.signal.SpanFields;
import dev.holdfire.agent.telemetry.signal.Tracing;
import dev.holdfire.agent.telemetry.signal.Tracing.OpenSpan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns attempts and stops into spans, counts and log lines, and keeps its faults from the call.
 */
public final class Reporting implements Telemetry {
  private final Settings settings;
  private final BundledExport bundled = new BundledExport();
  private final Counts counts;
  private final Destinations destinations;

  /** Serves every attempt that has no span. */
  private final Span untraced = this::countUntraced;

  private Reporting(Settings settings, Ledger ledger) {
    this.settings = settings;
    this.counts = new Counts(ledger, Sightings::changed);
    this.destinations = new Destinations(bundled, counts.metrics);
  }

  /** The one for this JVM. It also moves the writing of the log off the callers' threads. */
  public static Telemetry install(Settings settings, Ledger ledger) {
    Reporting reporting = new Reporting(settings, ledger);
    AtExit.TELEMETRY.run(reporting::finish);
    Log.writeInBackground(work -> AgentThreads.create("log", work));
    MetricsWatch.start(settings, reporting.counts, reporting.destinations);
    return reporting;
  }

  /** Sends the log through the application's SLF4J, once that is ready. */
  public static void logThroughApplication() {
    Log.relayTo(new ApplicationLog(AttemptLog::currentCall));
  }

  @Override
  public Span start(
      Attempt attempt,
      @Nullable Object[] arguments,
      @Nullable Span parent,
      @Nullable ClassLoader code) {
    try {
      Tracing tracing = destinations.tracing(attempt.tool(), code);
      if (tracing != null) {
        return new Traced(
            parent instanceof RemoteSpan remote
                ? tracing.startUnder(fields(attempt, arguments), remote.ref())
                : tracing.start(fields(attempt, arguments), open(parent)));
      }
    } catch (Throwable fault) {
      report(fault);
    }
    return untraced;
  }

  @Override
  public void stopped(Stop stop, String source, @Nullable Span parent) {
    try {
      counts.stop(stop, source);
      destinations.publishMetrics();
      AttemptLog.stopped(stop, source);
      Tracing tracing = destinations.tracing(stop.culprit().tool(), null);
      if (tracing != null) {
        endOutsideCalls(tracing.start(Spans.stop(stop, source), open(parent)));
      }
    } catch (Throwable fault) {
      report(fault);
    }
  }

  @Override
  public void duplicateSent(Attempt attempt, String source) {
    AttemptLog.duplicateSent(attempt, source);
  }

  private void countUntraced(
      Subject call,
      Attempt attempt,
      @Nullable String duplicatedBy,
      Conclusion conclusion,
      @Nullable Object unusedResult,
      @Nullable Throwable error) {
    count(call, untraced, attempt, duplicatedBy, conclusion, error);
  }

  private void count(
      Subject call,
      Span span,
      Attempt attempt,
      @Nullable String duplicatedBy,
      Conclusion conclusion,
      @Nullable Throwable error) {
    try {
      counts.attempt(attempt, conclusion, duplicatedBy);
      if (!attempt.tool().enforced()) {
        counts.observed(attempt.tool().name()).attempt(attempt, conclusion, call.evidence(), error);
      }
      destinations.publishMetrics();
      AttemptLog.ended(call, span, attempt, conclusion, error, settings.debug());
    } catch (Throwable fault) {
      report(fault);
    }
  }

  private SpanFields fields(Attempt attempt, @Nullable Object[] arguments) {
    SpanFields fields = Spans.attempt(attempt);
    capture(fields, Attribute.ARGUMENTS, arguments);
    return fields;
  }

  private void capture(SpanFields fields, Attribute attribute, @Nullable Object content) {
    try {
      if (content != null && settings.captureContent()) {
        fields.set(attribute, Preview.of(content));
      }
    } catch (RuntimeException changedMeanwhile) {
      report(changedMeanwhile);
    }
  }

  private void finish() {
    Log.stopHolding();
    List<String> table = ObserveTable.lines(counts.observed());
    if (!table.isEmpty()) {
      Log.info("Settings for what observe mode saw, to paste into the settings file:");
      ObservedSettings.lines(counts.observed()).forEach(Log::bare);
    }
    table.forEach(Log::info);
    if (table.isEmpty() && settings.mode() == Settings.Mode.OBSERVE) {
      Log.info("Observe mode saw no call to an observed tool.");
    }
    try {
      // This may be the application's thread that called exit.
      Thread.interrupted();
      bundled.finish();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      Log.flush();
    }
  }

  /** An application's exporter may send at once, and that request is no part of a write. */
  private static void endOutsideCalls(OpenSpan span) {
    Frame around = Frames.resume(null);
    try {
      span.end();
    } finally {
      Frames.restore(around);
    }
  }

  private static @Nullable OpenSpan open(@Nullable Span span) {
    return span instanceof Traced traced ? traced.span : null;
  }

  private static void report(Throwable fault) {
    Log.fault("An attempt could not be reported in full", fault);
  }

  private final class Traced implements Span {
    private final OpenSpan span;

    Traced(OpenSpan span) {
      this.span = span;
    }

    @Override
    public @Nullable SpanRef ref() {
      try {
        return span.ref();
      } catch (Throwable fault) {
        report(fault);
        return null;
      }
    }

    @Override
    public @Nullable String traceId() {
      try {
        return span.traceId();
      } catch (Throwable fault) {
        report(fault);
        return null;
      }
    }

    @Override
    public void revise(Attempt attempt, @Nullable Object[] arguments) {
      try {
        span.revise(fields(attempt, arguments));
      } catch (Throwable fault) {
        report(fault);
      }
    }

    @Override
    public @Nullable Scope makeCurrent() {
      try {
        return span.makeCurrent();
      } catch (Throwable fault) {
        report(fault);
        return null;
      }
    }

    @Override
    public @Nullable Scope stepOut() {
      try {
        return span.stepOut();
      } catch (Throwable fault) {
        report(fault);
        return null;
      }
    }

    @Override
    public void end(
        Subject call,
        Attempt attempt,
        @Nullable String duplicatedBy,
        Conclusion conclusion,
        @Nullable Object result,
        @Nullable Throwable error) {
      try {
        Spans.end(span.fields(), attempt, conclusion, error);
        capture(span.fields(), Attribute.RESULT, result);
        endOutsideCalls(span);
      } catch (Throwable fault) {
        report(fault);
      }
      count(call, this, attempt, duplicatedBy, conclusion, error);
    }
  }
}
