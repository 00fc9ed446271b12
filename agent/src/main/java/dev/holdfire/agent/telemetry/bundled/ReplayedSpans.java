package dev.holdfire.agent.telemetry.bundled;

import dev.holdfire.agent.ledger.SpanRef;
import dev.holdfire.agent.telemetry.signal.Attribute;
import dev.holdfire.agent.telemetry.signal.SpanFields;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanId;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.trace.IdGenerator;
import io.opentelemetry.sdk.trace.ReadWriteSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SdkTracerProviderBuilder;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Makes the SDK's own spans of recorded ones, for the exporters other than OTLP's. */
final class ReplayedSpans implements SpanProcessor, IdGenerator {
  private final List<SpanData> ended = new ArrayList<>();

  /** The SDK gets the ids that the span has had all along. */
  private SpanRef next = new SpanRef(0, 0, 0);

  SdkTracerProviderBuilder attachTo(SdkTracerProviderBuilder builder) {
    return builder.setIdGenerator(this).addSpanProcessor(this);
  }

  /** The tracer is that of the provider which this is attached to. */
  List<SpanData> through(
      Tracer tracer, Sampling sampling, List<RecordedSpan> spans, long epochOffset) {
    try {
      spans.forEach(span -> replay(tracer, sampling, span, epochOffset + span.startNanos));
      return List.copyOf(ended);
    } finally {
      ended.clear();
    }
  }

  private void replay(Tracer tracer, Sampling sampling, RecordedSpan recorded, long start) {
    SpanFields fields = recorded.fields();
    SpanBuilder builder =
        tracer.spanBuilder(fields.name()).setStartTimestamp(start, TimeUnit.NANOSECONDS);
    builder.setParent(
        recorded.parent == null
            ? Context.root()
            : Context.root().with(Span.wrap(context(recorded.parent, TraceFlags.getSampled()))));
    SpanRef link = fields.link();
    if (link != null) {
      builder.addLink(context(link, sampling.flagsOf(link)));
    }
    for (Attribute attribute : Attribute.ALL) {
      Object value = fields.get(attribute);
      if (value instanceof Long number) {
        builder.setAttribute(attribute.key(), number);
      } else if (value != null) {
        builder.setAttribute(attribute.key(), value.toString());
      }
    }
    next = recorded.ref();
    Span span = builder.startSpan();
    if (fields.hasFailed()) {
      span.setStatus(StatusCode.ERROR);
    }
    span.end(start + recorded.nanos, TimeUnit.NANOSECONDS);
  }

  private static SpanContext context(SpanRef ref, TraceFlags flags) {
    return SpanContext.create(
        ref.traceId(), SpanId.fromLong(ref.span()), flags, TraceState.getDefault());
  }

  @Override
  public String generateSpanId() {
    return SpanId.fromLong(next.span());
  }

  @Override
  public String generateTraceId() {
    return next.traceId();
  }

  @Override
  public void onEnd(ReadableSpan span) {
    ended.add(span.toSpanData());
  }

  @Override
  public boolean isEndRequired() {
    return true;
  }

  @Override
  public void onStart(Context parent, ReadWriteSpan span) {}

  @Override
  public boolean isStartRequired() {
    return false;
  }
}
